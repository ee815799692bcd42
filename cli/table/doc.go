// Package table reads and writes agents as CSV and XYZ. A model needs none of it to accept --in and --out: this is for
// Go programs that handle tables themselves. docs/tables.md describes the formats.
//
//   - Open a table: [Open], or [Load] for text that is not in a file.
//   - Give a column to a field of another name, or pass one over: [File.With].
//   - Start a model from it: model.Model.New.
//   - Read it into structs: [File.NewReader], [Read] for each population, and then [Reader.Finish].
//   - Learn what else it says: [Reader.IDs], [Reader.NextID], [Reader.Has] and [File.Box].
//   - Position the agents of a table that does not: [Reader.Unplaced] and [Place].
//   - Store it, to read it in the same way later: [File.Text], [File.Reading] and [File.ReadAs].
//   - Write the populations that model.Run.Tables returns: [WriteCSV] or [WriteXYZ].
//   - Compare the agents of two runs: [SHA256].
package table
