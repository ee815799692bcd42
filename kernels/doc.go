// Package kernels holds maths and operations on whole columns. Both give the same bits on every CPU.
//
// Rules and plain Go call the same maths, one number at a time:
//
//   - To round or bound a number: [Floor], [Round], [Abs], [Min], [Max], [Clamp].
//   - To wrap a position round a periodic box: [Wrap]. For a remainder with its sign: [Mod].
//   - To blend two numbers: [Lerp]. To multiply and add with one rounding: [FMA].
//   - To work with angles: [Sin], [Cos], [Tan], [Asin], [Acos], [Atan], [Atan2], and the cheaper [SinPi] and [CosPi].
//   - To take roots, powers and logarithms: [Sqrt], [Hypot], [Pow], [Exp], [Log], [Tanh].
//   - To keep the error within 1 ulp: [PreciseSin], [PreciseCos], [PreciseAtan2], [PreciseExp], [PreciseTanh].
//   - To work in float64: [Exp64], [Log64], [Pow64], [Sin64], [Atan2F64] and so on. In a kernel, [math.Exp] and its like mean these.
//
// The column operations work on the caller's own slices, run on the best vector path, and allocate nothing:
//
//   - To do arithmetic: [Fill], [Add], [Sub], [Mul], [Div], [Offset], [Scale], [Axpy].
//   - To apply the maths to each element: [SinInto], [ClampInto], [WrapInto], [LerpInto] and so on.
//   - To move and steer particles: [Integrate2D], [Length2D], [Normalize2D], [LimitSpeed2D], and the same in 3D.
//   - To total a column: [Sum], [Dot], [Mean], [MeanVariance], [MinOf], [MaxOf], [Extent].
//   - To make a mask: [Less], [LessEqual], [Equal], [Below], [Above], [Within].
//   - To use a mask: [Select], [Count], [Compact].
//
// Outputs come first. An output may be the very same slice as an input, so Add(x, x, y) adds in place. Unequal lengths
// and any other overlap with an output are errors, which wrap [ErrLength] and [ErrOverlap], and nothing is written.
package kernels

//go:generate go tool shoalgen -nosource
