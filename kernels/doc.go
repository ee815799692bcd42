// Package kernels holds float32 maths and operations on whole columns. Both give the same bits on every CPU.
//
// The maths is for rules and plain Go alike. The kernel compiler inlines it.
//
//   - Exact: [Sqrt], [Abs], [Min], [Max], [Clamp], [Floor], [Round], [Wrap]; and [Lerp].
//   - Within a stated bound: [Sin], [Cos], [SinPi], [CosPi], [Atan2], [Exp], [Log], [Pow], [Tanh].
//
// The column operations work on the caller's own slices, run on the best vector path, and allocate nothing.
//
//   - Arithmetic: [Fill], [Add], [Sub], [Mul], [Div], [Offset], [Scale], [Axpy].
//   - The maths, for each element: [SinInto], [ClampInto], [WrapInto], [LerpInto] and so on.
//   - Motion: [Integrate2D], [Length2D], [Normalize2D], [LimitSpeed2D], and the same in 3D.
//   - Totals: [Sum], [Dot], [Mean], [MeanVariance], [MinOf], [MaxOf], [Extent].
//   - Make a mask: [Less], [LessEqual], [Equal], [Below], [Above], [Within].
//   - Use a mask: [Select], [Count], [Compact].
//
// Outputs come first. An output may be the very same slice as an input, so Add(x, x, y) adds in place. Unequal lengths
// and any other overlap with an output are errors, which wrap [ErrLength] and [ErrOverlap], and nothing is written.
package kernels

//go:generate go tool shoalgen -nosource
