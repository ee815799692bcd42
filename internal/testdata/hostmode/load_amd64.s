#include "textflag.h"

// func load(mxcsr uint32)
TEXT ·load(SB), NOSPLIT, $0-4
	LDMXCSR mxcsr+0(FP)
	RET
