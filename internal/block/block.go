// Package block divides a light pass over a column into tasks for a pool of workers.
package block

// Size is the elements in one task: enough to repay handing it to a worker.
const Size = 1 << 14

// Count returns the number of tasks for n elements.
func Count(n int) int { return (n + Size - 1) / Size }

// Of returns a task's part of a column.
func Of[T any](column []T, task int) []T { return column[task*Size : min((task+1)*Size, len(column))] }
