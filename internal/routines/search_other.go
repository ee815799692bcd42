//go:build !amd64 || purego

package routines

// This build has no assembly, and never chooses it. These stand in for the routines that search.go names.
// They are functions and not variables, so that what callers pass does not escape.

const noAssembly = "routines: no assembly in this build"

func binAVX2(*[3]float32, *int32, *float32, *float32, *float32, int, int32) { panic(noAssembly) }

func boundsAVX2(*float32, int) (lo float32, hi float32, nonFinite float32) { panic(noAssembly) }

func accumulateAVX2(*int32, int, int32) { panic(noAssembly) }

func binAVX512(*[3]float32, *int32, *float32, *float32, *float32, int, int32) { panic(noAssembly) }

func boundsAVX512(*float32, int) (lo float32, hi float32, nonFinite float32) { panic(noAssembly) }

func accumulateAVX512(*int32, int, int32) { panic(noAssembly) }

func nearAVX2(*[3][]float32, *[3]float32, bool, *int32, *int32, int, *float32) int { panic(noAssembly) }

func nearBoxAVX2(*[3][]float32, *[3]float32, bool, *int32, *int32, int, *float32) int {
	panic(noAssembly)
}

func nearLanesAVX2(*[3][]float32, *[3]float32, bool, *int32, *int32, int, *[16]float32, uint32) int {
	panic(noAssembly)
}

func listAVX2(*int32, *int32, int) int { panic(noAssembly) }

func nearAVX512(*[3][]float32, *[3]float32, bool, *int32, *int32, int, *float32) int {
	panic(noAssembly)
}

func nearBoxAVX512(*[3][]float32, *[3]float32, bool, *int32, *int32, int, *float32) int {
	panic(noAssembly)
}

func nearLanesAVX512(*[3][]float32, *[3]float32, bool, *int32, *int32, int, *[16]float32, uint32) int {
	panic(noAssembly)
}

func listAVX512(*int32, *int32, int) int { panic(noAssembly) }

func encloseAVX2(*[16]float32, uint32, bool, *[3]float32) bool { panic(noAssembly) }

func coverAVX2(*[4]float32, *[3]float32, *int32) bool { panic(noAssembly) }

func locateAVX2(*[16]float32, uint32, bool, *[3]float32, *[4]float32, *int32) bool { panic(noAssembly) }

func encloseAVX512(*[16]float32, uint32, bool, *[3]float32) bool { panic(noAssembly) }

func coverAVX512(*[4]float32, *[3]float32, *int32) bool { panic(noAssembly) }

func locateAVX512(*[16]float32, uint32, bool, *[3]float32, *[4]float32, *int32) bool {
	panic(noAssembly)
}
