// Package op lists the operations that a back end provides, and says what each means.
//
// An operation writes Dst, and reads X and Y. A back end must accept memory or a constant wherever a comment here allows
// it, and loads that into a register itself if its instruction cannot take it.
package op

// Op is an operation.
type Op uint8

// The operations on the flow of control.
const (
	Jump   Op = iota // Goes to the label X.
	Branch           // Goes to the label X if Cond holds.
	Align            // Pads the code, so that a hot loop may start here.
	Return           // Returns to Go, with the vector unit as Go expects it.
)

// The operations on integers. Each is as wide as its narrowest operand, and clears the rest of a register that it writes.
// X may be a constant, and either X or Dst may be in memory.
//
// A condition lasts until the next of these, other than Set, SetIf, Address and Prefetch. Of the operations on vectors,
// only AnyLane and Differ change it.
const (
	Set           Op = iota + Return + 1 // Dst = X. A number narrower than 32 bits is extended as its Mem says.
	SetIf                                // Dst = X, if Cond holds.
	Clear                                // Dst = 0
	SignExtend                           // Dst = int64(int32(X))
	Address                              // Dst = &X
	Add                                  // Dst += X
	Sub                                  // Dst -= X
	Mul                                  // Dst *= X
	And                                  // Dst &= X
	Xor                                  // Dst ^= X
	ShiftLeft                            // Dst <<= X, a constant.
	ShiftRight                           // Dst >>= X, a constant; unsigned.
	Negate                               // Dst = -Dst
	Increment                            // Dst++
	Decrement                            // Dst--
	CountOnes                            // Dst = bits.OnesCount(X)
	TrailingZeros                        // Dst = bits.TrailingZeros(X)
	ClearLowest                          // Dst &= Dst - 1
	KeepLowest                           // Dst &= 1<<X - 1, where X is a register that holds at most 32.
	Compare                              // Compares X with Y, for a Cond that follows. Either may be in memory.
	Prefetch                             // Asks for the cache line at X, which need not exist.
)

// The operations that move vectors. A lane has 32 bits, and a quad is four lanes.
const (
	Zero           Op = iota + Prefetch + 1 // Clears Dst.
	MinusOnes                               // Sets every bit of the quad Dst.
	Copy                                    // Dst = X
	Load                                    // Loads consecutive numbers at X, and widens those narrower than a lane.
	Store                                   // Stores X at Dst. If that holds narrower numbers, it takes each lane's low bytes.
	LoadQuad                                // Loads four floats at X, each by a load of its own.
	LoadLanes                               // For each lane, sets X's index register to the lane's uint32 at Y, and loads X.
	Broadcast                               // Fills Dst with the 32 bits in memory at X.
	BroadcastI32                            // Fills Dst with an integer: from memory, an integer register or a quad's first lane.
	BroadcastF64                            // Fills Dst with the 64 bits in memory at X.
	LoadF64                                 // Loads consecutive float64s at X into the Pair Dst.
	StoreF64                                // Stores the Pair X at Dst.
	SpreadLane                              // Fills the quad Dst with lane Y of the quad X.
	FromInteger                             // Sets the first lane of Dst to the integer register X.
	ToInteger                               // Sets the integer register Dst to lane Y of the quad X.
	StoreFirstLane                          // Stores the float in the first lane of X at Dst.
)

// The operations that work on each lane by itself. Y, or else the only source, may be in memory. Floats round to nearest.
//
// On a predicated instruction set, the arithmetic and bitwise operations of two sources may have a Mask, outside of which
// Dst keeps its lanes.
const (
	AndBits Op = iota + StoreFirstLane + 1
	OrBits
	XorBits
	AndNotBits // X &^ Y, of registers.

	AddI32
	SubI32
	MulI32
	MulHighU32 // The upper half of the product of two registers.
	MinI32
	MaxI32
	MinU32
	MaxU32
	ShiftLeftI32  // Y is a constant below 32, or a vector of counts. A count of 32 or more, unsigned, shifts everything out.
	ShiftRightU32 // Likewise.
	ShiftRightI32 // Likewise.

	AddI8      // Adds each byte by itself.
	SumBytes   // Adds up the unsigned bytes of X into lanes, which may share the total in any way. Y is zero.
	DotI16     // The sum of the products of the signed low halves and of the high halves.
	MergeLow16 // Dst |= X & Y, where each lane of Y is 0xffff and the low halves of Dst are zero.

	AddF32
	SubF32
	MulF32
	DivF32
	SqrtF32
	NegF32
	AbsF32
	RoundF32   // To a whole number, in the ir.Rounding that the constant Y gives.
	MinF32     // Go's min of two registers: NaN spreads, and -0 is below +0.
	MaxF32     // Go's max, likewise.
	LesserF32  // X if X < Y, and otherwise Y.
	GreaterF32 // X if X > Y, and otherwise Y.

	AddF64 // This and the next seven work on one register of a Pair.
	SubF64
	MulF64
	DivF64
	SqrtF64
	NegF64
	AbsF64
	RoundF64

	MulAddF32     // Dst = Dst*X + Y, rounded once. This and the next three take no Mask.
	AddProductF32 // Dst += X*Y, rounded once.
	MulAddF64     // As MulAddF32, on one register of a Pair.
	AddProductF64 // Likewise.

	I32ToF32
	F32ToI32     // Truncates. NaN, and a float that no int32 holds, give the least int32.
	F32ToNearest // The same, but rounds to the nearest int32, and a tie to the even one.
	I32ToF64     // Dst is a Pair.
	F32ToF64     // Dst is a Pair.
	F64ToI32     // X is a Pair. It has the corner cases of F32ToI32.
	F64ToF32     // X is a Pair.
)

// The operations that move numbers between lanes.
const (
	ZipLow       Op = iota + F64ToF32 + 1 // In each quad: X0 Y0 X1 Y1.
	ZipHigh                               // In each quad: X2 Y2 X3 Y3.
	ZipLowPairs                           // In each quad: X0 X1 Y0 Y1.
	ZipHighPairs                          // In each quad: X2 X3 Y2 Y3.
	EvenLanes                             // In each quad: X0 X2 Y0 Y2. Y may be in memory.
	OddLanes                              // In each quad: X1 X3 Y1 Y3. Y may be in memory.
	EvenQuads                             // Every second quad of X and then of Y, from the first.
	OddQuads                              // The same, from the second.
	SplitPairs                            // The even pairs of lanes of X, and then the odd pairs.
	MergePairs                            // The inverse of SplitPairs.
	UpperHalf                             // The upper half of X, which may be as narrow as two lanes.
	JoinF64                               // The Pair whose low halves are X, and whose high halves are Y.
	LowHalves                             // The low halves of the Pair X.
	HighHalves                            // Its high halves.
	Permute                               // Lane i is lane Y[i] of X, which may be in memory. An index out of range gives garbage.
	RunningSums                           // Lane i is the sum of the integers in lanes 0 to i of X. Y is zero.
	Compress                              // Optional. The lanes of X in Mask come first, and the rest is garbage.
	Expand                                // Optional. The lanes in Mask take consecutive numbers from memory at X.
)

// The operations on masks. Where masks are vectors, machine.MasksAsVectors provides most of them.
const (
	CompareI32   Op = iota + Expand + 1 // The lanes where X Cond Y holds, within Mask if there is one. Y may be in memory.
	CompareF32                          // Likewise, and X may be in memory in place of Y. The mask of a quad is a quad.
	CompareF64                          // The same for two Pairs, with no Mask.
	NonZero                             // The lanes of Mask where X is not zero. It comes with Expand.
	Select                              // X in the lanes of Mask, and Y in the others.
	WidenMask                           // Sets the Pair of masks Dst, so that each has the lanes of X that its register of a Pair holds.
	SelectF64                           // Select on one register of a Pair, under such a mask. The arithmetic of float64 takes such a mask too.
	Keep                                // X in the lanes of Mask, and zero in the others.
	MaskAnd                             // X & Y
	MaskOr                              // X | Y
	MaskXor                             // X ^ Y
	MaskAndNot                          // X &^ Y
	CopyMask                            // Dst = X. One of them may be in memory, in a form of the back end's choosing.
	MaskBits                            // Sets the integer register Dst to a bit for each lane of the mask X.
	QuadBits                            // The same, for the mask of a quad.
	MaskFromBits                        // The inverse of MaskBits, from memory or an integer register.
	AnyLane                             // Makes NotEqual hold if a lane of the mask X is set, and Equal otherwise.
	Differ                              // Makes NotEqual hold if the vectors X and Y differ in a bit, and Equal otherwise.

	// Count is the number of operations.
	Count = int(Differ) + 1
)

// Optional tells whether an instruction set may lack o. Package machine then gets by with others.
func (o Op) Optional() bool { return o == Compress || o == Expand || o == NonZero }
