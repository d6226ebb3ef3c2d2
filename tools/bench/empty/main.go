// Command empty does nothing. Its time is the least that a Go program can take.
package main

func main() {}
