package table_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/shoal/shoal/cli/table"
)

func ExampleRead() {
	type Bird struct{ X, Y, Speed float32 }
	f, _ := table.Load("birds.csv", strings.NewReader("Survey of May\nid;Y;X;ring\n7;1,5;2;red\n9;3;4,25;blue\n"))
	r := f.NewReader()
	birds, _ := table.Read(r, "birds", Bird{Speed: 1})
	fmt.Println(birds, r.IDs())
	fmt.Println(r.Finish())
	// Output:
	// [{2 1.5 1} {4.25 3 1}] [7 9]
	// [birds.csv: ignoring columns that are no field of the model: "ring"] <nil>
}

func ExampleFile_With() {
	type Turtle struct{ X, Y float32 }
	f, _ := table.Load("turtles.csv", strings.NewReader("who,xcor,ycor\n0,1.5,2\n"))
	f = f.With(table.Options{Columns: map[string]string{"xcor": "x", "ycor": "y"}, Ignore: []string{"who"}})
	fmt.Println(table.Read(f.NewReader(), "turtles", Turtle{}))
	// Output: [{1.5 2}] <nil>
}

func ExampleFile_Box() {
	f, _ := table.Load("slab.xyz", strings.NewReader("0\nLattice=\"8 0 0 0 8 0 0 0 20\" pbc=\"T T F\"\n"))
	box, _ := f.Box()
	fmt.Printf("%+v\n", box)
	// Output: {Sides:[8 8 20] Open:[false false true]}
}

func ExampleWriteCSV() {
	x := reflect.ValueOf([]float32{2.5, 1})
	dots := table.Population{Name: "dots", IDs: []uint64{9, 4}, Fields: []string{"x"}, Columns: []reflect.Value{x}}
	_ = table.WriteCSV(os.Stdout, []table.Population{dots}, table.Frame{Box: [3]float64{10, 10}})
	// Output:
	// x,id,shoal_box
	// 1,4,10
	// 2.5,9,10
}
