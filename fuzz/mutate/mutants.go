package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type kind int

const (
	operator kind = iota
	comparison
	mask
	offset
	kinds
)

var kindNames = [kinds]string{"operator", "comparison", "mask", "offset"}

// swaps lists, for each kind, pairs of an instruction and what it may become. "a=b" goes both ways.
var swaps = [kinds]string{
	operator: `VADDPS=VSUBPS VMULPS>VADDPS VDIVPS>VMULPS VMINPS=VMAXPS VADDPD=VSUBPD VMULPD>VADDPD VDIVPD>VMULPD VSQRTPS>VMOVUPS
		VPADDD=VPSUBD VPADDQ=VPSUBQ VPMULLD>VPMAXSD VPMULUDQ>VPADDQ VPMINSD=VPMAXSD VPMINUD=VPMAXUD VXORPS>VORPS VPXOR>VPOR VPXORD>VPORD
		VPSLLD=VPSRLD VPSRAD>VPSRLD VPSLLQ=VPSRLQ VPSLLVD=VPSRLVD VPSRAVD>VPSRLVD VUNPCKLPS=VUNPCKHPS
		ADDQ=SUBQ ADDL=SUBL INCQ=DECQ INCL=DECL SHLQ=SHRQ SHLL=SHRL`,
	comparison: `JEQ=JNE JZ=JNZ JE>JNE JS=JPL JNS>JS JLT=JLE JGT=JGE JLT=JGE JGT=JLE JL>JLE JL>JGE JG>JGE JG>JLE
		JB=JBE JA=JAE JB=JAE JA=JBE JCS=JCC JHI=JLS VPCMPEQD=VPCMPGTD CMOVQCC=CMOVQCS CMOVQLT=CMOVQGT CMOVLLT=CMOVLGT`,
	mask: `VANDPS=VORPS VANDNPS>VANDPS VPAND=VPOR VPANDN>VPAND VPANDD=VPORD VPANDND>VPANDD
		KANDW=KORW KANDNW>KANDW KXORW>KORW ANDQ=ORQ ANDL=ORL`,
}

// replacements is swaps, by the instruction that is replaced.
var replacements = func() (byName [kinds]map[string][]string) {
	for k, pairs := range swaps {
		byName[k] = map[string][]string{}
		for pair := range strings.FieldsSeq(pairs) {
			a, b, _ := strings.Cut(strings.Replace(pair, "=", ">", 1), ">")
			if byName[k][a] = append(byName[k][a], b); strings.Contains(pair, "=") {
				byName[k][b] = append(byName[k][b], a)
			}
		}
	}
	return byName
}()

var (
	address   = regexp.MustCompile(`^(-?\d*)(\([A-Z]+\d*\).*)`)
	predicate = regexp.MustCompile(`^V(CMPP[SD]|PCMPU?[DQ])$`)
	opmask    = regexp.MustCompile(`^K[1-7]$`)
)

// instruction is a line of assembly.
type instruction struct {
	name     string
	operands []string
}

func parse(line string) (in instruction, ok bool) {
	code, _, _ := strings.Cut(line, "//")
	words := strings.Fields(strings.ReplaceAll(code, ",", " "))
	if len(words) == 0 || line[0] != '\t' {
		return in, false
	}
	return instruction{words[0], words[1:]}, true
}

func (in instruction) String() string {
	return strings.TrimSpace(in.name + " " + strings.Join(in.operands, ", "))
}

func (in instruction) isJump() bool { return in.name[0] == 'J' }

func (in instruction) with(i int, operands ...string) instruction {
	return instruction{in.name, slices.Concat(in.operands[:i], operands, in.operands[i+1:])}
}

// mutations returns what an instruction may become. Each differs from it as written, though perhaps not in effect.
func (in instruction) mutations(k kind) (all []instruction) {
	// An argument's address depends on the frame, which a lone instruction lacks.
	if slices.ContainsFunc(in.operands, func(o string) bool { return strings.Contains(o, "(FP)") || strings.Contains(o, "(SP)") }) {
		return nil
	}
	name, suffix, _ := strings.Cut(in.name, ".")
	for _, other := range replacements[k][name] {
		// A square root has no masked form in common with a move.
		if name != "VSQRTPS" || len(in.operands) == 2 {
			all = append(all, instruction{strings.TrimSuffix(other+"."+suffix, "."), in.operands})
		}
	}
	switch k {
	case comparison:
		all = append(all, in.otherPredicates(name)...)
	case mask:
		all = append(all, in.otherLanes(name)...)
	case offset:
		all = append(all, in.otherAddresses()...)
	}
	return all
}

// otherPredicates negates a vector comparison, and moves its boundary.
func (in instruction) otherPredicates(name string) (all []instruction) {
	if !predicate.MatchString(name) {
		return nil
	}
	p, _ := strconv.ParseUint(in.operands[0][1:], 0, 8)
	if all = append(all, in.with(0, fmt.Sprintf("$0x%02x", p^4))); p&3 == 1 || p&3 == 2 {
		all = append(all, in.with(0, fmt.Sprintf("$0x%02x", p^3)))
	}
	return all
}

// otherLanes swaps the sides of a blend, or takes away an instruction's mask.
func (in instruction) otherLanes(name string) []instruction {
	last := len(in.operands) - 2
	switch {
	case name == "VBLENDVPS" && in.operands[1][0] == 'Y':
		return []instruction{in.with(1, in.operands[2]).with(2, in.operands[1])}
	case name[0] == 'V' && last > 0 && opmask.MatchString(in.operands[last]) && !strings.Contains(name, "GATHER") && !strings.Contains(name, "SCATTER"):
		return []instruction{{strings.TrimSuffix(in.name, ".Z"), in.with(last).operands}}
	}
	return nil
}

// otherAddresses moves a memory operand by a lane, or by a vector.
func (in instruction) otherAddresses() (all []instruction) {
	for i, operand := range in.operands {
		if match := address.FindStringSubmatch(operand); match != nil {
			n, _ := strconv.Atoi(match[1])
			for _, by := range []int{-64, -4, 4, 64} {
				// An offset of zero takes no byte, except from BP and R13. So whether it fits would depend on the register.
				if n != 0 && n+by != 0 {
					all = append(all, in.with(i, fmt.Sprint(n+by, match[2])))
				}
			}
		}
	}
	return all
}
