//! Writes a safe function for each op's typed C call.

use crate::json::Json;

/// How a parameter is written in Rust, and how it is passed to C. `$` is its name.
struct Form {
    rust: String,
    c: String,
    arguments: String,
    /// The method of `Op` that passes it, for an op whose number of outputs must be asked for.
    setter: &'static str,
}

fn form(rust: &str, c: &str, arguments: &str, setter: &'static str) -> Form {
    Form { rust: rust.into(), c: c.into(), arguments: arguments.into(), setter }
}

fn input_form(input: &Json, is_optional: bool) -> Form {
    if input["list"].is_true() {
        let arguments = "pointers($).as_ptr(), $.len()";
        form("&[impl AsRef<Tensor>]", "_: *const *mut tl_tensor, _: usize", arguments, "inputs($)")
    } else if input["variable"].is_true() {
        form("&Variable", "_: *mut tl_variable", "$.raw_variable()", "input($)")
    } else if is_optional {
        form("Option<&Tensor>", "_: *mut tl_tensor", "$.map_or(null_mut(), Tensor::raw)", "")
    } else {
        form("&Tensor", "_: *mut tl_tensor", "$.raw()", "input($)")
    }
}

fn attr_form(attr: &Json) -> Form {
    const SET: &str = "set(\"$\", $)";
    let is_optional = attr["optional"].is_true();
    let item = match attr["kind"].text() {
        "int" => "i64",
        "float" => "f64",
        "bool" => "bool",
        "dtype" => "DType",
        "shape" => return form("&[i64]", "_: *const i64, _: i32", "$.as_ptr(), rank($)", ""),
        "tensor" => return form("&Tensor", "_: *mut tl_tensor", "$.raw()", SET),
        "function" => return form("&crate::Function", "_: *mut tl_function", "$.raw()", ""),
        "string" if is_optional => {
            let arguments = "as_ptr_or_null(&$.map(c_string).transpose()?)";
            return form("Option<&str>", "_: *const c_char", arguments, "");
        }
        "string" => return form("&str", "_: *const c_char", "c_string($)?.as_ptr()", SET),
        other => panic!("an attribute of the kind {other} has no typed call"),
    };
    let (rust, c, arguments) = match (attr["list"].is_true(), is_optional) {
        (false, false) => ("T", "_: T", "$"),
        (false, true) => ("Option<T>", "_: Option<&T>", "$.as_ref()"),
        (true, false) => ("&[T]", "_: *const T, _: usize", "$.as_ptr(), $.len()"),
        (true, true) => (
            "Option<&[T]>",
            "_: *const T, _: usize",
            "$.map_or(null(), <[_]>::as_ptr), $.map_or(0, <[_]>::len)",
        ),
    };
    form(&rust.replace('T', item), &c.replace('T', item), arguments, SET)
}

/// An op with a shape operand takes it as an attribute or, in its dynamic form, as an input.
fn parameters(op: &Json, has_shape: bool, is_dynamic: bool) -> Vec<(&str, Form)> {
    let inputs = op["inputs"].items();
    let mut parameters = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let is_shape = has_shape && index + 1 == inputs.len();
        if is_dynamic || !is_shape {
            let is_optional = input["optional"].is_true() && !is_shape;
            parameters.push((input["name"].text(), input_form(input, is_optional)));
        }
    }
    let attrs = &op["attrs"].items()[usize::from(is_dynamic)..];
    parameters.extend(attrs.iter().map(|attr| (attr["name"].text(), attr_form(attr))));
    parameters
}

fn function(op: &Json, has_shape: bool, is_dynamic: bool) -> String {
    let parameters = parameters(op, has_shape, is_dynamic);
    let each = |pattern: fn(&Form) -> String| -> String {
        parameters.iter().map(|(name, form)| pattern(form).replace('$', name)).collect()
    };
    let c_name = format!("{}{}", op["c_name"].text(), if is_dynamic { "_dynamic" } else { "" });
    let doc = op["doc"].text().replace('[', "\\[").replace('<', "\\<");
    let declarations = each(|form| format!("$: {}, ", form.rust));
    let head = format!("#[doc = {doc:?}]\n#[inline]\npub fn r#{}({declarations})", &c_name[3..]);
    if op["list_output"].is_true() {
        let (name, setters) = (op["name"].text(), each(|form| format!(".{}?", form.setter)));
        return format!("{head} -> Result<Vec<Tensor>> {{ Op::new({name:?})?{setters}.run() }}\n");
    }

    let count = op["outputs"].items().len();
    let outputs = |pattern: &str, separator: &str| -> String {
        let items: Vec<_> = (0..count).map(|i| pattern.replace('$', &format!("out{i}"))).collect();
        items.join(separator)
    };
    format!(
        "{head} -> Result<({types})> {{
            extern \"C\" {{ fn {c_name}(_: *mut tl_context, {c_inputs}{c_outputs}) -> Status; }}
            {slots}
            // SAFETY: the arguments are borrowed for the call, and the caller owns its results.
            unsafe {{
                check({c_name}(current(), {arguments}{pointers}))?;
                Ok(({results}))
            }}
        }}\n",
        types = outputs("Tensor", ", "),
        c_inputs = each(|form| format!("{}, ", form.c)),
        c_outputs = outputs("_: *mut *mut tl_tensor", ", "),
        slots = outputs("let mut $ = null_mut();", " "),
        arguments = each(|form| format!("{}, ", form.arguments)),
        pointers = outputs("&mut $", ", "),
        results = outputs("Tensor::from_raw($)", ", "),
    )
}

pub fn generate(table: &Json) -> String {
    let mut text = String::new();
    for op in table.items().iter().filter(|op| !op["internal"].is_true()) {
        let has_shape = op["traits"].items().iter().any(|name| name.text() == "shape_operand");
        text += &function(op, has_shape, false);
        if has_shape {
            text += &function(op, has_shape, true);
        }
    }
    text
}
