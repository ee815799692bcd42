package main

const bonus = base + 1
