module attributes {tl.format_version = 1} {
  "tl.global"() {sym_name = "global_0", mutable, value = dense<"0x6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6766663f6766663f6766663f6766663f6766663f6766663f6766663f6766663fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3fcdcc8c3f6766663f6766663f6766663f6766663f6766663f6766663f6766663f6766663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f6666663f"> : tensor<9x8xf32>} : () -> ()
  "tl.global"() {sym_name = "global_1", mutable, value = dense<[-0.09999999, -0.09999999, -0.09999999, -0.09999999, -0.09999999, -0.09999999, -0.09999999, -0.09999999]> : tensor<8xf32>} : () -> ()
  func.func private @function_0(%v0: tensor<8xf32> {tl.name = "input_0"}, %v1: tensor<8xf32> {tl.name = "input_1"}) -> (tensor<8xf32>, tensor<8xf32>) attributes {tl.name = "body"} {
    %v2 = "tl.Add"(%v0, %v1) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32> loc("model.py":12:0)
    %v3 = "tl.Add"(%v0, %v1) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32> loc("model.py":12:0)
    return %v2, %v3 : tensor<8xf32>, tensor<8xf32>
  }
  func.func @main(%v0: tensor<?x9xf32> {tl.name = "x"}) -> (tensor<?x8xf32>, tensor<?x8xf32>) attributes {tl.name = "network"} {
    %v1 = "tl.capture"() {global = @global_0} : () -> !tl.variable<tensor<9x8xf32>>
    %v2 = "tl.capture"() {global = @global_1} : () -> !tl.variable<tensor<8xf32>>
    %v3 = "tl.ReadVariable"(%v1) : (!tl.variable<tensor<9x8xf32>>) -> tensor<9x8xf32> loc("model.py":11:0)
    %v4 = "tl.MatMul"(%v0, %v3) : (tensor<?x9xf32>, tensor<9x8xf32>) -> tensor<?x8xf32> loc("model.py":11:0)
    %v5 = "tl.ReadVariable"(%v2) : (!tl.variable<tensor<8xf32>>) -> tensor<8xf32> loc("model.py":11:0)
    %v6 = "tl.Add"(%v4, %v5) : (tensor<?x8xf32>, tensor<8xf32>) -> tensor<?x8xf32> loc("model.py":11:0)
    %v7 = "tl.Tanh"(%v6) : (tensor<?x8xf32>) -> tensor<?x8xf32> loc("model.py":11:0)
    %v8 = "tl.Zeros"() {shape = #tl.shape<[8]>, dtype = f32} : () -> tensor<8xf32> loc("model.py":12:0)
    %v9, %v10 = "tl.Scan"(%v8, %v7) {body = @function_0, num_carries = 1, num_xs = 1, length = -1, reverse = false} : (tensor<8xf32>, tensor<?x8xf32>) -> (tensor<8xf32>, tensor<?x8xf32>) loc("model.py":12:0)
    return %v7, %v10 : tensor<?x8xf32>, tensor<?x8xf32>
  }
}
