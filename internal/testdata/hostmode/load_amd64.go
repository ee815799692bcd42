package hostmode

func load(mxcsr uint32)
