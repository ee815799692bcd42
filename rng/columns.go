package rng

// fillBlocks makes consecutive blocks of a stream, one to a lane, and a column of each of their words.
//
//shoal:kernel fillBlocks
func blocks(w0, w1, w2, w3 []uint32, key Key, id, first uint64) {
	for i := range w0 {
		b := key.block(id, first+uint64(i))
		w0[i], w1[i], w2[i], w3[i] = b.w0, b.w1, b.w2, b.w3
	}
}

// fillFirstBlocks makes the first block of each id's stream.
//
//shoal:kernel fillFirstBlocks
func firstBlocks(w0, w1, w2, w3 []uint32, key Key, ids []uint64) {
	for i := range w0 {
		b := key.block(ids[i], 0)
		w0[i], w1[i], w2[i], w3[i] = b.w0, b.w1, b.w2, b.w3
	}
}

//shoal:kernel fillUniforms
func uniforms(dst []float32, words []uint32) {
	for i := range dst {
		dst[i] = uniform32(words[i])
	}
}

//shoal:kernel fillNormals
func normals(dst []float32, words []uint32) {
	for i := range dst {
		dst[i] = normal(words[i])
	}
}

//shoal:kernel fillExponentials
func exponentials(dst []float32, words []uint32) {
	for i := range dst {
		dst[i] = exponential(words[i])
	}
}
