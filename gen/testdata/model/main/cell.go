package main

type Cell struct {
	Size float32
	Age  Age
}
