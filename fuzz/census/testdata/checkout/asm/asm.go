package asm

func fuzzed()
func onlyTested()

func Run()   { fuzzed() }
func Other() { onlyTested() }
