// AVX2 kernels. plain.go defines what each one computes.

#include "textflag.h"

#define ZERO(y) VXORPS y, y, y
#define ZERO4(a, b, c, d) ZERO(a); ZERO(b); ZERO(c); ZERO(d)

// SUM4 leaves the sum of x's four lanes in all of them.
#define SUM4(x, t) VPERMILPS $0x4E, x, t; VADDPS t, x, x; VPERMILPS $0xB1, x, t; VADDPS t, x, x

// SPLAT fills y, whose low half is x, with the 32 bits given.
#define SPLAT(bits, x, y) MOVL $bits, AX; VMOVD AX, x; VPBROADCASTD x, y

#define DOT(at, sum) VMOVUPS at(SI), Y4; VFMADD231PS at(DI), Y4, sum

// func dots(dst, a, rows *float32, n, count int, gain float32)
TEXT ·dots(SB), NOSPLIT, $0-44
	MOVQ dst+0(FP), DX
	MOVQ rows+16(FP), DI
	MOVQ count+32(FP), BX
row:
	MOVQ a+8(FP), SI
	MOVQ n+24(FP), CX
	ZERO4(Y0, Y1, Y2, Y3)
wide:
	CMPQ CX, $32
	JLT  narrow
	DOT(0, Y0); DOT(32, Y1); DOT(64, Y2); DOT(96, Y3)
	ADDQ $128, SI
	ADDQ $128, DI
	SUBQ $32, CX
	JMP  wide
narrow:
	TESTQ CX, CX
	JEQ   done
	DOT(0, Y0)
	ADDQ  $32, SI
	ADDQ  $32, DI
	SUBQ  $8, CX
	JMP   narrow
done:
	VADDPS Y1, Y0, Y0
	VADDPS Y3, Y2, Y2
	VADDPS Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS X1, X0, X0
	SUM4(X0, X1)
	VMULSS gain+40(FP), X0, X0
	VMOVSS X0, (DX)
	ADDQ $4, DX
	DECQ BX
	JNE  row
	VZEROUPPER
	RET

// func mix(dst, src *float32, n int, keep, add float32)
TEXT ·mix(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	VBROADCASTSS keep+24(FP), Y1
	VBROADCASTSS add+28(FP), Y2
loop:
	VMULPS -32(DI)(CX*4), Y1, Y0
	VFMADD231PS -32(SI)(CX*4), Y2, Y0
	VMOVUPS Y0, -32(DI)(CX*4)
	SUBQ $8, CX
	JNE  loop
	VZEROUPPER
	RET

// FILTER is the body of both filters: DI dst, SI src, CX n, R8 taps, R9 count.
// TERM(i, sum) adds Y4 times the i-th vector after element AX of src. Outputs go
// 32 at a time, then 8; the last 8 may overlap those before, so there is no tail.
#define TAP MOVLQSX (R10), AX; ADDQ BX, AX; VBROADCASTSS 4(R10), Y4; ADDQ $8, R10
#define FILTER(TERM) \
	LEAQ (R8)(R9*8), R9; \
	XORQ BX, BX; \
wide: \
	LEAQ 32(BX), DX; CMPQ DX, CX; JGT narrow; \
	ZERO4(Y0, Y1, Y2, Y3); MOVQ R8, R10; \
widetap: \
	TAP; TERM(0, Y0); TERM(1, Y1); TERM(2, Y2); TERM(3, Y3); \
	CMPQ R10, R9; JNE widetap; \
	VMOVUPS Y0, (DI)(BX*4); VMOVUPS Y1, 32(DI)(BX*4); VMOVUPS Y2, 64(DI)(BX*4); VMOVUPS Y3, 96(DI)(BX*4); \
	MOVQ DX, BX; JMP wide; \
narrow: \
	CMPQ BX, CX; JGE done; \
	LEAQ -8(CX), DX; CMPQ BX, DX; CMOVQGT DX, BX; \
	ZERO(Y0); MOVQ R8, R10; \
narrowtap: \
	TAP; TERM(0, Y0); \
	CMPQ R10, R9; JNE narrowtap; \
	VMOVUPS Y0, (DI)(BX*4); \
	ADDQ $8, BX; JMP narrow; \
done: \
	VZEROUPPER

#define FLOATS(i, sum) VFMADD231PS (32*i)(SI)(AX*4), Y4, sum
#define BYTES(i, sum) VPMOVZXBD (8*i)(SI)(AX*1), Y5; VCVTDQ2PS Y5, Y5; VFMADD231PS Y5, Y4, sum

// func filter(dst, src *float32, n int, taps *Tap, count int)
TEXT ·filter(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI; MOVQ src+8(FP), SI; MOVQ n+16(FP), CX; MOVQ taps+24(FP), R8; MOVQ count+32(FP), R9
	FILTER(FLOATS)
	RET

// func filterBytes(dst *float32, src *byte, n int, taps *Tap, count int)
TEXT ·filterBytes(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI; MOVQ src+8(FP), SI; MOVQ n+16(FP), CX; MOVQ taps+24(FP), R8; MOVQ count+32(FP), R9
	FILTER(BYTES)
	RET

// func transpose(dst, src *float32, rows, cols int)
TEXT ·transpose(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ rows+16(FP), CX
	MOVQ cols+24(FP), R8
	SHLQ $2, R8           // bytes in a row of src
	LEAQ (R8)(R8*2), R10
	LEAQ (CX*4), R9       // bytes in a row of dst
	LEAQ (R9)(R9*2), R11
band:
	MOVQ DI, DX
	LEAQ (SI)(R8*1), BX
block:
	VMOVUPS (SI), X0
	VMOVUPS (SI)(R8*1), X1
	VMOVUPS (SI)(R8*2), X2
	VMOVUPS (SI)(R10*1), X3
	VUNPCKLPS X2, X0, X4
	VUNPCKHPS X2, X0, X5
	VUNPCKLPS X3, X1, X6
	VUNPCKHPS X3, X1, X7
	VUNPCKLPS X6, X4, X0
	VUNPCKHPS X6, X4, X1
	VUNPCKLPS X7, X5, X2
	VUNPCKHPS X7, X5, X3
	VMOVUPS X0, (DX)
	VMOVUPS X1, (DX)(R9*1)
	VMOVUPS X2, (DX)(R9*2)
	VMOVUPS X3, (DX)(R11*1)
	LEAQ (DX)(R9*4), DX
	ADDQ $16, SI
	CMPQ SI, BX
	JNE  block
	ADDQ R10, SI
	ADDQ $16, DI
	SUBQ $4, CX
	JNE  band
	RET

// BIN leaves the bins of the pixel at the given byte in y.
#define BIN(at, y) \
	VBROADCASTSS at(SI), Y4; VBROADCASTSS at(DX), Y5; \
	VMULPS Y4, Y8, y; VFMADD231PS Y5, Y9, y; VANDPS Y12, y, y; \
	VMULPS Y4, Y10, Y4; VFMADD231PS Y5, Y11, Y4; VANDPS Y13, Y4, Y4; \
	VMAXPS Y4, y, y; VSUBPS Y4, y, y

// GROUP bins four pixels a, b, c, d. It leaves (7a+5b+3c+d)/8 in Y0 and (a+3b+5c+7d)/8 in Y3.
#define GROUP \
	BIN(0, Y0); BIN(4, Y1); BIN(8, Y2); BIN(12, Y3); \
	VMULPS Y0, Y14, Y4; VFMADD231PS Y1, Y15, Y4; VFMADD231PS Y2, Y7, Y4; \
	VMULPS Y3, Y14, Y5; VFMADD231PS Y2, Y15, Y5; VFMADD231PS Y1, Y7, Y5; \
	VFMADD132PS ·sevenEighths<>(SB), Y5, Y0; VFMADD132PS ·sevenEighths<>(SB), Y4, Y3; \
	ADDQ $16, SI; ADDQ $16, DX

DATA ·sevenEighths<>+0(SB)/8, $0x3F6000003F600000
DATA ·sevenEighths<>+8(SB)/8, $0x3F6000003F600000
DATA ·sevenEighths<>+16(SB)/8, $0x3F6000003F600000
DATA ·sevenEighths<>+24(SB)/8, $0x3F6000003F600000
GLOBL ·sevenEighths<>(SB), RODATA|NOPTR, $32

// func orient(cells, gx, gy *float32, n, depth int, fan *Fan)
TEXT ·orient(SB), NOSPLIT, $0-48
	MOVQ cells+0(FP), DI
	MOVQ gx+8(FP), SI
	MOVQ gy+16(FP), DX
	MOVQ n+24(FP), CX
	MOVQ depth+32(FP), BX
	MOVQ fan+40(FP), AX
	VMOVUPS (AX), Y8
	VMOVUPS 32(AX), Y9
	VMOVUPS 64(AX), Y10
	VMOVUPS 96(AX), Y11
	VMOVUPS 128(AX), Y12
	SPLAT(0x7FFFFFFF, X13, Y13) // all but the sign
	SPLAT(0x3E000000, X14, Y14) // 1/8
	SPLAT(0x3EC00000, X15, Y15) // 3/8
	SPLAT(0x3F200000, X7, Y7)   // 5/8
	GROUP
cell:
	VMOVAPS Y3, Y6
	GROUP
	VADDPS  Y6, Y0, Y0
	VMOVUPS Y0, (DI)
	LEAQ (DI)(BX*4), DI
	DECQ CX
	JNE  cell
	VZEROUPPER
	RET

#define ROOTS(at, y) VMULPS at(DI), Y2, y; VSQRTPS y, y
// TAKEN leaves what is taken from each value in Y2, given the sums in y.
#define TAKEN(y) VPERM2F128 $1, y, y, Y3; VADDPS Y3, y, Y2; SUM4(Y2, Y3); VFMADD213PS Y7, Y6, Y2
#define LESS(y) VSUBPS Y2, y, y; VMOVUPS y, (DI); ADDQ $32, DI

// func compress(cells, gains *float32, n, depth int, share, offset float32)
TEXT ·compress(SB), NOSPLIT, $0-40
	MOVQ cells+0(FP), DI
	MOVQ gains+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ depth+24(FP), BX
	VBROADCASTSS share+32(FP), Y6
	VBROADCASTSS offset+36(FP), Y7
cell:
	VBROADCASTSS (SI), Y2
	ROOTS(0, Y0)
	CMPQ BX, $8
	JNE  two
	TAKEN(Y0); LESS(Y0)
	JMP  next
two:
	ROOTS(32, Y1)
	VADDPS Y1, Y0, Y2
	TAKEN(Y2); LESS(Y0); LESS(Y1)
next:
	ADDQ $4, SI
	DECQ CX
	JNE  cell
	VZEROUPPER
	RET

// func energies(dst, src *float32, n, depth int)
TEXT ·energies(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ depth+24(FP), DX
run:
	ZERO(X0)
	LEAQ (SI)(DX*4), BX
four:
	VMOVUPS (SI), X1
	VFMADD231PS X1, X1, X0
	ADDQ $16, SI
	CMPQ SI, BX
	JNE  four
	SUM4(X0, X1)
	VMOVSS X0, (DI)
	ADDQ $4, DI
	DECQ CX
	JNE  run
	RET

#define START(at, r) MOVQ at(AX), r; LEAQ (SI)(r*4), r
#define TERM(r, sum) VFMADD231PS (r)(AX*4), Y8, sum

// func match(sums *[8]float32, src *float32, starts *[8]int, weights *float32, rows, width, stride int)
// Each load of weights serves eight places, whose sums hide the latency of FMA.
TEXT ·match(SB), NOSPLIT, $0-56
	MOVQ src+8(FP), SI
	MOVQ starts+16(FP), AX
	START(0, R8); START(8, R9); START(16, R10); START(24, R11)
	START(32, R12); START(40, R13); START(48, BX); START(56, DX)
	MOVQ weights+24(FP), SI
	MOVQ rows+32(FP), CX
	ZERO4(Y0, Y1, Y2, Y3)
	ZERO4(Y4, Y5, Y6, Y7)
	XORQ AX, AX
row:
	MOVQ width+40(FP), DI
	ADDQ AX, DI
eight:
	VMOVUPS (SI), Y8
	TERM(R8, Y0); TERM(R9, Y1); TERM(R10, Y2); TERM(R11, Y3)
	TERM(R12, Y4); TERM(R13, Y5); TERM(BX, Y6); TERM(DX, Y7)
	ADDQ $32, SI
	ADDQ $8, AX
	CMPQ AX, DI
	JNE  eight
	SUBQ width+40(FP), AX
	ADDQ stride+48(FP), AX
	DECQ CX
	JNE  row
	VHADDPS Y1, Y0, Y0
	VHADDPS Y3, Y2, Y2
	VHADDPS Y5, Y4, Y4
	VHADDPS Y7, Y6, Y6
	VHADDPS Y2, Y0, Y0
	VHADDPS Y6, Y4, Y4
	VPERM2F128 $0x20, Y4, Y0, Y1
	VPERM2F128 $0x31, Y4, Y0, Y2
	VADDPS Y2, Y1, Y0
	MOVQ sums+0(FP), DI
	VMOVUPS Y0, (DI)
	VZEROUPPER
	RET

#define WHOLE(at, y) VMULPS at(SI), Y2, y; VADDPS Y3, y, y; VMINPS Y4, y, y; VCVTTPS2DQ y, y

// func quantize(dst *byte, src *float32, n int, gain, offset float32)
TEXT ·quantize(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	VBROADCASTSS gain+24(FP), Y2
	VBROADCASTSS offset+28(FP), Y3
	SPLAT(0x42FE0000, X4, Y4) // 127
cell:
	WHOLE(0, Y0); WHOLE(32, Y1)
	VPACKSSDW Y1, Y0, Y0
	VPERMQ $0xD8, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB X1, X0, X0 // which makes 0 of what is negative
	VMOVDQU X0, (DI)
	ADDQ $64, SI
	ADDQ $16, DI
	SUBQ $16, CX
	JNE  cell
	VZEROUPPER
	RET

// FOUR adds one cell of weights, in each quarter of Y8, to the sums of four neighbouring places.
#define FOUR(i, sum) VMOVDQU (32*i)(AX), Y9; VPMADDUBSW Y8, Y9, Y9; VPADDW Y9, sum, sum

// PLACES writes the totals of 16 places. Adding leaves their pairs in the low and high half by turns.
#define PLACES(a, b, c, d) \
	VPHADDW b, a, a; VPHADDW d, c, c; VPHADDW c, a, Y0; VPADDW Y10, Y0, Y0; \
	VEXTRACTI128 $1, Y0, X1; VPUNPCKLDQ X1, X0, X2; VPUNPCKHDQ X1, X0, X3; \
	VMOVDQU X2, (DI); VMOVDQU X3, 16(DI); ADDQ $32, DI

// func correlate(dst *int16, cells *byte, n, stride int, weights *int8, rows, cols, bias int)
TEXT ·correlate(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ cells+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ bias+56(FP), AX
	VMOVD AX, X10
	VPBROADCASTW X10, Y10
run:
	ZERO4(Y0, Y1, Y2, Y3)
	ZERO4(Y4, Y5, Y6, Y7)
	MOVQ SI, BX
	MOVQ weights+32(FP), DX
	MOVQ rows+40(FP), R8
row:
	MOVQ BX, AX
	MOVQ cols+48(FP), R9
cell:
	VPBROADCASTQ (DX), Y8
	FOUR(0, Y0); FOUR(1, Y1); FOUR(2, Y2); FOUR(3, Y3); FOUR(4, Y4); FOUR(5, Y5); FOUR(6, Y6); FOUR(7, Y7)
	ADDQ $8, AX
	ADDQ $8, DX
	DECQ R9
	JNE  cell
	ADDQ stride+24(FP), BX
	DECQ R8
	JNE  row
	PLACES(Y0, Y1, Y2, Y3)
	PLACES(Y4, Y5, Y6, Y7)
	ADDQ $256, SI
	SUBQ $32, CX
	JNE  run
	VZEROUPPER
	RET

// PLACE adds one value of a place's patch, times the sixteen weights in Y8 and Y9, to that place's sums.
#define PLACE(at, low, high) VBROADCASTSS at, Y10; VFMADD231PS Y10, Y8, low; VFMADD231PS Y10, Y9, high
#define FLOORED(low, high) VMAXPS Y8, low, low; VMAXPS Y8, high, high; VMOVUPS low, (DI); VMOVUPS high, 32(DI); LEAQ (DI)(AX*4), DI

// func convolve(dst, src, weights *float32, dstStep, srcStep, rows, width, stride int, floor float32)
TEXT ·convolve(SB), NOSPLIT, $0-68
	MOVQ src+8(FP), SI
	MOVQ weights+16(FP), DX
	MOVQ srcStep+32(FP), R8
	MOVQ rows+40(FP), CX
	MOVQ width+48(FP), R10
	MOVQ stride+56(FP), R11
	SHLQ $2, R8
	LEAQ (R8)(R8*2), R9
	VMOVUPS (DX), Y0
	VMOVUPS 32(DX), Y1
	VMOVAPS Y0, Y2; VMOVAPS Y1, Y3; VMOVAPS Y0, Y4; VMOVAPS Y1, Y5; VMOVAPS Y0, Y6; VMOVAPS Y1, Y7
row:
	MOVQ SI, AX
	LEAQ (SI)(R10*4), BX
value:
	ADDQ $64, DX
	VMOVUPS (DX), Y8
	VMOVUPS 32(DX), Y9
	PLACE((AX), Y0, Y1); PLACE((AX)(R8*1), Y2, Y3); PLACE((AX)(R8*2), Y4, Y5); PLACE((AX)(R9*1), Y6, Y7)
	ADDQ $4, AX
	CMPQ AX, BX
	JNE  value
	LEAQ (SI)(R11*4), SI
	DECQ CX
	JNE  row
	MOVQ dst+0(FP), DI
	MOVQ dstStep+24(FP), AX
	VBROADCASTSS floor+64(FP), Y8
	FLOORED(Y0, Y1); FLOORED(Y2, Y3); FLOORED(Y4, Y5); FLOORED(Y6, Y7)
	VZEROUPPER
	RET
