package main

import (
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The columns of a shoalimpl.Tile's queries after x and y.
const queryZ, queryRadius = 2, 3

// queryColumn returns where x, y, z or r lies, by number, in the parameter tile.
func (r *routine) queryColumn(column int) mem { return at(r.arg("tile"), laneSize*maxLanes*column) }

func (r *routine) query(column int) reg { return r.load(r.queryColumn(column)) }

// fillIdle gives the lanes outside the parameter lanes the values of the first inside it.
func (r *routine) fillIdle(vectors []reg) {
	r.Comment("Idle lanes copy the first that asks")
	active := r.Mask(op.MaskFromBits, r.Param("lanes"))
	first := r.Vector(op.BroadcastI32, r.integer(op.TrailingZeros, r.Param("lanes")))
	for _, v := range vectors {
		r.Move(v, r.Select(active, v, r.Vector(op.Permute, v, first)))
	}
}
