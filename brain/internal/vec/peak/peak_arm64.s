#include "textflag.h"

// Each instruction reads V31, which is zero, and writes register d.
#define ROUNDS(body) MOVD rounds+0(FP), R0; VEOR V31.B16, V31.B16, V31.B16; loop: body; SUBS $1, R0; BNE loop; RET
#define FOUR(code, d) WORD $(code | (d)); WORD $(code | (d+1)); WORD $(code | (d+2)); WORD $(code | (d+3))
#define MANY(code) FOUR(code, 0); FOUR(code, 4); FOUR(code, 8); FOUR(code, 12); FOUR(code, 16); FOUR(code, 20)

TEXT ·MultiplyFloats(SB), NOSPLIT, $0-8
	ROUNDS(MANY(0x4E3FCFE0)) // fmla

TEXT ·MultiplyBytes(SB), NOSPLIT, $0-8
	ROUNDS(MANY(0x0E3F83E0)) // smlal

TEXT ·TakeRoots(SB), NOSPLIT, $0-8
	ROUNDS(FOUR(0x6EA1FBE0, 0)) // fsqrt
