// Package golden runs the cases in testdata/golden, whose README gives their format.
package golden
