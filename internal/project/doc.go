// Package project holds the tests of the repository as a whole: its import order, its manual, and that it installs.
package project
