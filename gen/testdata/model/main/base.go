package main

const base = 9
