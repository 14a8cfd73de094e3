module attributes {tl.format_version = 1} {
  "tl.global"() {sym_name = "global_0", mutable, value = dense<[0.0, 0.0]> : tensor<2xf32>} : () -> ()
  "tl.global"() {sym_name = "global_1", value = dense<0> : tensor<i64>} : () -> ()
  func.func private @function_0(%v0: tensor<i64> {tl.name = "input_0"}, %v1: tensor<2xf32> {tl.name = "input_1"}, %v2: tensor<2xf32> {tl.name = "input_2"}) -> (tensor<i64>, tensor<2xf32>) attributes {tl.name = "body"} {
    %v3 = "tl.IntScalar"() {value = 1, dtype = i64} : () -> tensor<i64> loc("model.py":22:0)
    %v4 = "tl.Add"(%v0, %v3) : (tensor<i64>, tensor<i64>) -> tensor<i64> loc("model.py":22:0)
    %v5 = "tl.Mul"(%v1, %v2) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("model.py":22:0)
    return %v4, %v5 : tensor<i64>, tensor<2xf32>
  }
  func.func private @function_1(%v0: tensor<2xf32> {tl.name = "input_0"}) -> (tensor<2xf32>) attributes {tl.name = "if_true"} {
    %v1 = "tl.Scalar"() {value = 2.0 : f64, dtype = f32} : () -> tensor<f32> loc("model.py":23:0)
    %v2 = "tl.Mul"(%v1, %v0) : (tensor<f32>, tensor<2xf32>) -> tensor<2xf32> loc("model.py":23:0)
    return %v2 : tensor<2xf32>
  }
  func.func private @function_2(%v0: tensor<2xf32> {tl.name = "input_0"}) -> (tensor<2xf32>) attributes {tl.name = "if_false"} {
    %v1 = "tl.Neg"(%v0) : (tensor<2xf32>) -> tensor<2xf32> loc("model.py":23:0)
    return %v1 : tensor<2xf32>
  }
  func.func @main(%v0: tensor<2xf32> {tl.name = "x"}) -> (tensor<2xf32>) attributes {tl.name = "step"} {
    %v1 = "tl.capture"() {global = @global_0} : () -> !tl.variable<tensor<2xf32>>
    %v2 = "tl.capture"() {global = @global_1} : () -> tensor<i64>
    "tl.ScopeEnter"() {name = "a \22range\22\0a"} : () -> () loc("model.py":19:0)
    "tl.AssignAddVariable"(%v1, %v0) {tl.no_grad} : (!tl.variable<tensor<2xf32>>, tensor<2xf32>) -> () loc("model.py":20:0)
    %v3 = "tl.Scalar"() {value = 0.0 : f64, dtype = f32, tl.no_grad} : () -> tensor<f32> loc("model.py":21:0)
    %v4 = "tl.Mul"(%v3, %v0) {tl.no_grad} : (tensor<f32>, tensor<2xf32>) -> tensor<2xf32> loc("model.py":21:0)
    %v5 = "tl.ReadVariable"(%v1) {tl.no_grad} : (!tl.variable<tensor<2xf32>>) -> tensor<2xf32> loc("model.py":21:0)
    %v6 = "tl.Add"(%v5, %v4) {tl.no_grad} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("model.py":21:0)
    "tl.ScopeExit"() {is_range = true} : () -> () loc("model.py":19:0)
    %v7, %v8 = "tl.Scan"(%v2, %v0, %v0) {body = @function_0, num_carries = 2, num_xs = 0, length = 2, reverse = false} : (tensor<i64>, tensor<2xf32>, tensor<2xf32>) -> (tensor<i64>, tensor<2xf32>) loc("model.py":22:0)
    %v9 = "tl.Sum"(%v0) {keepdims = false} : (tensor<2xf32>) -> tensor<f32> loc("model.py":23:0)
    %v10 = "tl.Scalar"() {value = 0.0 : f64, dtype = f32} : () -> tensor<f32> loc("model.py":23:0)
    %v11 = "tl.Greater"(%v9, %v10) : (tensor<f32>, tensor<f32>) -> tensor<i1> loc("model.py":23:0)
    %v12 = "tl.If"(%v11, %v8) {if_true = @function_1, if_false = @function_2} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32> loc("model.py":23:0)
    %v13 = "tl.Add"(%v12, %v6) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("model.py":23:0)
    return %v13 : tensor<2xf32>
  }
}
