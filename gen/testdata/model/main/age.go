package main

type Age uint8
