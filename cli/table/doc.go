// Package table reads and writes agents as CSV and XYZ.
//
//   - Read a table: [Open] or [Load], then [File.NewReader], [Read] for each population, and [Reader.Finish].
//   - Write populations: [WriteCSV], [WriteXYZ].
//   - Compare two runs: [SHA256].
package table
