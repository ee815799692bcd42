TEXT ·fuzzed(SB), 0, $0
	RET

TEXT ·onlyTested(SB), 0, $0
	RET

TEXT ·shoalAVX2_Orphan(SB), 0, $0
	RET
