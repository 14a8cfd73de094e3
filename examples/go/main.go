// Fits a line to points through the bare C ABI, with a compiled training step.
//
// Nothing in the ABI depends on the calling thread, so no goroutine needs to be locked to one.
package main

// #cgo pkg-config: tapeline
// #include <tapeline/tapeline.h>
import "C"

import (
	"fmt"
	"log"
	"unsafe"
)

func check(status *C.tl_status) {
	if status != nil {
		log.Fatal(C.GoString(C.tl_status_message(status)))
	}
}

// traceStep traces a step of gradient descent on the mean squared error.
func traceStep(x, y *C.tl_tensor, line [2]*C.tl_variable, sgd *C.tl_optimizer) *C.tl_function {
	var tracer, pool, tape *C.tl_context
	check(C.tl_tracer_new(nil, nil, nil, &tracer))
	defer C.tl_context_release(tracer)
	check(C.tl_pool_new(tracer, &pool))
	defer C.tl_context_release(pool)
	options := C.tl_tape_options{struct_size: C.sizeof_tl_tape_options, watch_variables: true}
	check(C.tl_tape_new(pool, &options, &tape))
	defer C.tl_context_release(tape)

	// The pool owns each result, so one name can stand for them in turn.
	var value *C.tl_tensor
	sources := [2]*C.tl_tensor{C.tl_variable_handle(line[0]), C.tl_variable_handle(line[1])}
	check(C.tl_mul(tape, sources[0], x, &value))
	check(C.tl_add(tape, value, sources[1], &value))
	check(C.tl_sub(tape, value, y, &value))
	check(C.tl_square(tape, value, &value))
	check(C.tl_mean(tape, value, nil, 0, false, &value))

	var gradients [2]*C.tl_tensor
	var step *C.tl_function
	check(C.tl_tape_gradient(tape, &value, nil, 1, &sources[0], 2, &gradients[0]))
	check(C.tl_optimizer_step(pool, sgd, &gradients[0], 2))
	check(C.tl_tracer_finalize(tracer, nil, 0, &step))
	return step
}

func vector(pool *C.tl_context, values ...float64) (tensor *C.tl_tensor) {
	size, data := C.int64_t(len(values)), unsafe.Pointer(&values[0])
	check(C.tl_tensor_new(pool, C.TL_FLOAT64, &size, 1, data, C.size_t(8*size), &tensor))
	return tensor
}

func main() {
	var eager, pool *C.tl_context
	check(C.tl_eager_new(nil, &eager))
	defer C.tl_context_release(eager)
	check(C.tl_pool_new(eager, &pool))
	defer C.tl_context_release(pool)

	var line [2]*C.tl_variable
	for i := range line {
		check(C.tl_variable_new(pool, vector(pool, 0), &line[i]))
		defer C.tl_variable_release(line[i])
	}
	var sgd *C.tl_optimizer
	check(C.tl_sgd_new(pool, &line[0], 2, 0.3, 0, false, 0, &sgd))
	defer C.tl_optimizer_release(sgd)

	step := traceStep(vector(pool, -1, 0, 1, 2), vector(pool, -3, -1, 1, 3), line, sgd)
	defer C.tl_function_release(step)
	for i := 0; i < 100; i++ {
		check(C.tl_function_call(pool, step, nil, 0, nil, 0))
	}

	var fitted [2]C.double
	for i, variable := range line {
		var value *C.tl_tensor
		check(C.tl_read_variable(pool, variable, &value))
		check(C.tl_tensor_item(value, &fitted[i]))
	}
	fmt.Printf("slope %.2f, intercept %.2f\n", fitted[0], fitted[1])
}
