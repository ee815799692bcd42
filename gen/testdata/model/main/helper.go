package main

func half(x float32) float32 { return x / 2 }
