<abi-corpus version='2.1' soname='libtapeline.so.0'>
  <elf-function-symbols>
    <elf-symbol name='tl_abs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_acos' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_acosh' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_adam_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_adamw_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_add' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_all' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_any' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_arange' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_argmax' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_argmin' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_argsort' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_asin' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_asinh' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_assign_add_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_assign_slice_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_assign_sub_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_assign_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_atan2' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_atan' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_atanh' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attention' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_bool' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_copy' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_count' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_dtype' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_float' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_get_kind' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_int' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_is_list' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_shape' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_string' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_attr_tensor' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_avg_pool' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_backend_init' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_backend_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_backend_register' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_batch_norm' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_batch_norm_training' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_bitcast' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_bitwise_and' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_bitwise_or' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_bitwise_xor' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_body_tracer_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_broadcast_to' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_broadcast_to_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_buffer_data' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_buffer_dims' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_buffer_dtype' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_buffer_rank' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_buffer_size' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cast' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_ceil' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_check_gradient' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_check_numerics' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_checkpoint' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_checkpoint_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cholesky' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_clip' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_clip_by_global_norm' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_closure_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_closure_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_closure_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_closure_take_error' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_code_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_concat' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cond' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cond_functions' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_add_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_cancel' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_is_recording' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_is_tracing' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_parent' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_remove_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_context_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_conv2d' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_conv2d_backprop_filter' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_conv2d_backprop_input' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_copy' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_copy_sign' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cos' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cosh' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_count_nonzero' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cross_entropy' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cumulative_prod' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_cumulative_sum' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_custom_gradient' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_decompose_hook' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_decompose_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_default_backend' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_default_float' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_diff' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_digamma' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_div' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_div_no_nan' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dlpack_legacy_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dlpack_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dropout' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dtype_for_scalar' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dtype_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dtype_promote' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dtype_size' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dynamic_slice' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_dynamic_slice_update' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_eager_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_einsum' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_elu' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_equal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_erf' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_erfc' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_exp' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_expand_dims' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_expm1' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_eye' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_flip' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_floor' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_floor_div' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_floor_mod' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_fori_loop' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_full' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_full_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_full_like' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_backend' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_call' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_decompose' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_load' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_num_ops' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_num_outputs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_num_parameters' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_op_type' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_output' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_parameter' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_parameter_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_parse' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_print' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_program' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_replay' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_save' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_serialize' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_summarize' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_function_with_hook' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gather' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gather_nd' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gelu' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_dropout' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_integer' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_normal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_over' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_permutation' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_seed' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_split' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_state' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_generator_uniform' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gradient_registry_add' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gradient_registry_add_not_differentiable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gradient_registry_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_gradient_registry_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_greater' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_greater_equal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_held_bytes' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_hessian' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_hessian_vector_product' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_host_call' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_hypot' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_identity' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_identity_n' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_identity_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_index' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_int_scalar' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_invert' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_iota' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_is_finite' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_is_inf' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_is_nan' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_jvp_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_jvp_tangent' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_jvp_watch' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_kernel_input' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_kernel_num_inputs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_kernel_num_outputs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_kernel_op' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_kernel_output' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_kernel_parallel_for' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_layer_norm' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_leaky_relu' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_left_shift' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_less' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_less_equal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_lgamma' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_linspace' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_live_bytes' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_log10' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_log1p' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_log2' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_log' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_log_add_exp' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_log_softmax' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_logical_and' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_logical_not' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_logical_or' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_logical_xor' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_logsumexp' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_matmul' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_matrix_transpose' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_max' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_max_pool' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_maximum' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_mean' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_meshgrid' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_min' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_minimum' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_moveaxis' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_mul' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_mul_no_nan' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_name_scope_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_neg' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_next_after' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_next_random_key' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_no_grad_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_not_equal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_npy_load' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_npy_parse' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_npy_save' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_num_backends' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_one_hot' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_ones' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_ones_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_ones_like' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_add_input' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_add_inputs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_attr' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_attr_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_execute' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_find_attr' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_input' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_is_no_grad' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_location' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_num_attrs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_num_inputs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_num_outputs' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_register' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_register_c_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_attr' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_bool' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_bools' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_dtype' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_dtypes' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_float' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_floats' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_functions' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_int' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_ints' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_location' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_shape' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_shapes' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_string' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_strings' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_tensor' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_set_tensors' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_table_json' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_op_type' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_learning_rate' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_num_variables' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_step' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_step_count' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_optimizer_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_output_types_add' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_pad' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_plugin_init' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_plugin_load' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_polygamma' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_pool_adopt' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_pool_clear' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_pool_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_pow' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_prepared_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_prepared_output' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_prepared_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_prepared_run' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_prod' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_get_event' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_json' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_num_events' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_range_begin' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_range_end' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_profile_table' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_bits' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_bits_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_integer' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_integer_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_normal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_normal_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_permutation' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_uniform' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_random_uniform_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_read_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_reciprocal' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_relu' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_repeat' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_reshape' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_reshape_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_right_shift' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_roll' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_round' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_rsqrt' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scalar' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scan' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scan_function' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scatter_add' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scatter_update' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scope_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scope_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_scope_run' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_searchsorted' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_select' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_set_default_backend' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_set_default_float' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_set_memory_limit' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sgd_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_shape' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sigmoid' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sign' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_signbit' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_silu' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sin' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sinh' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_slice' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_slice_update' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_slogdet' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_softmax' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_softplus' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_solve' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sort' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_split' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sqrt' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_square' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_squeeze' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_stack' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_status_code' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_status_message' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_status_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_status_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_std' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_stop_gradient' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sub' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sum' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sum_to' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_sum_to_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_take_along_axis' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tan' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tanh' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tape_gradient' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tape_jacobian' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tape_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tape_record' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tape_watch' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_data' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_dims' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_dtype' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_from_dlpack' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_from_dlpack_legacy' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_id' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_is_concrete' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_item' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_rank' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_read' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_size' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_to_dlpack' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_to_dlpack_legacy' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensor_wrap' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tensordot' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_text_data' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_text_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_text_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_text_size' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tile' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_top_k' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_branch' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_break' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_call' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_explain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_forget' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_size' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_skips_call' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_take_warning' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_cache_trace_count' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_bool' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_float' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_group' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_identity' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_int' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_string' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_add_tensor' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_begin' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_capture' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_clear' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_finish' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_next' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_record' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trace_call_run' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tracer_add_parameter' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tracer_add_variable' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tracer_finalize' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tracer_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tracer_set_locator' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_transpose' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_triangular_solve' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_tril' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_triu' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_trunc' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_unstack' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_var' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_variable_handle' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_variable_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_variable_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_variable_retain' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_vecdot' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_version' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_vmap_batch' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_vmap_is_batched' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_vmap_new' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_vmap_unbatch' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_count' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_find' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_load' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_name' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_parse' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_release' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_restore' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_weights_save' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_while_loop' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_while_loop_functions' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_zeros' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_zeros_dynamic' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_zeros_like' version='TAPELINE_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <elf-variable-symbols>
    <elf-symbol name='tl_constant_TL_ABORTED' size='12' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ALREADY_EXISTS' size='8' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_BOOL' size='6' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_DTYPE' size='7' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_FLOAT' size='5' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_FUNCTION' size='10' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_INT' size='4' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_NONE' size='2' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_OPAQUE' size='11' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_SHAPE' size='8' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_STRING' size='3' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_ATTR_TENSOR' size='9' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_BACKEND_INTERFACE_VERSION' size='3' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_BFLOAT16' size='13' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_BOOL' size='3' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_CANCELLED' size='3' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_DATA_LOSS' size='17' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_DEADLINE_EXCEEDED' size='6' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_FAILED_PRECONDITION' size='11' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_FLOAT16' size='12' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_FLOAT32' size='14' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_FLOAT64' size='15' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_INT16' size='5' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_INT32' size='6' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_INT64' size='7' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_INT8' size='4' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_INTERNAL' size='15' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_INVALID_ARGUMENT' size='5' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_MAX_RANK' size='18' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_NOT_FOUND' size='7' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OK' size='2' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_BILINEAR' size='6' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_CAN_FAIL' size='10' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_ELEMENTWISE' size='3' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_EXTERNAL' size='18' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_INTERFACE_VERSION' size='3' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_LINEAR' size='4' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OP_NOT_DIFFERENTIABLE' size='34' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_OUT_OF_RANGE' size='13' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_PERMISSION_DENIED' size='9' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_RESOURCE_EXHAUSTED' size='10' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UINT16' size='9' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UINT32' size='10' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UINT64' size='11' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UINT8' size='8' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UNAUTHENTICATED' size='18' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UNAVAILABLE' size='16' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UNIMPLEMENTED' size='14' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UNKNOWN' size='4' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UNKNOWN_DIM' size='1' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tl_constant_TL_UNKNOWN_RANK' size='1' version='TAPELINE_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='stub.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='80' id='f0110942'>
      <subrange length='10' type-id='f0981eeb' id='487da03a'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='88' id='ac0e5f9f'>
      <subrange length='11' type-id='f0981eeb' id='847bc017'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='96' id='ac151b64'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='104' id='f01347d9'>
      <subrange length='13' type-id='f0981eeb' id='487fded1'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='112' id='f01a039e'>
      <subrange length='14' type-id='f0981eeb' id='48882d96'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='120' id='ec17bebb'>
      <subrange length='15' type-id='f0981eeb' id='8484ba73'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='128' id='ac1fa8c0'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='136' id='b01d7075'>
      <subrange length='17' type-id='f0981eeb' id='888ad0ed'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='144' id='affd1cca'>
      <subrange length='18' type-id='f0981eeb' id='489127f2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8' id='89feb1ec'>
      <subrange length='1' type-id='f0981eeb' id='52f813b4'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='16' id='49f79167'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='272' id='12eb69a8'>
      <subrange length='34' type-id='f0981eeb' id='6a6a7e00'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='24' id='4df9d64a'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='32' id='8e0573fd'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='40' id='4a08da88'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='48' id='4a008bc3'>
      <subrange length='6' type-id='f0981eeb' id='52fa524b'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='56' id='4e02d0a6'>
      <subrange length='7' type-id='f0981eeb' id='16fc326e'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='64' id='8e100159'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='72' id='4a11d4e4'>
      <subrange length='9' type-id='f0981eeb' id='12e4273c'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='tl_backend' size-in-bits='768' is-struct='yes' visibility='default' id='8e3519c2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='interface_version' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='trace_new' type-id='ae3b1f62' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='trace_release' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='sink' type-id='4d7ac66e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='print' type-id='c2575888' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='wants_decomposed' type-id='19ff87ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='compile' type-id='131db3f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='save' type-id='b54b45c8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='load' type-id='605fb428' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='summarize' type-id='aeeed297' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_backend_host' size-in-bits='448' is-struct='yes' visibility='default' id='2c476e71'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='interface_version' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='send_function' type-id='2f08a8ec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='plan_add_kernel' type-id='88ae665c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='plan_keep' type-id='e2ec4e2e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='find_loop' type-id='4b58aa6d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='parallel_for' type-id='261d9483' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_c_function_op' size-in-bits='512' is-struct='yes' visibility='default' id='be47e252'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='function' type-id='1ef27f73' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='signature' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='parallel' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='partial_function' type-id='efe5956b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='destructor' type-id='11db5c42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_eager_options' size-in-bits='192' is-struct='yes' visibility='default' id='ae56496f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory_limit' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_host_callback' size-in-bits='320' is-struct='yes' visibility='default' id='0c555cf6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='function' type-id='dd9c42fc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='gradient_function' type-id='534d384e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='destructor' type-id='11db5c42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_load_options' size-in-bits='448' is-struct='yes' visibility='default' id='60e3e1e7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inputs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='num_inputs' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='outputs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='num_outputs' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='max_expansion' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_op_definition' size-in-bits='640' is-struct='yes' visibility='default' id='5d183c13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='interface_version' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='traits' type-id='e05d3dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='signature' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='doc' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shape_function' type-id='5e8a6b7f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kernel_function' type-id='d1b2f13d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='gradient_function' type-id='534d384e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='partial_function' type-id='efe5956b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='destructor' type-id='11db5c42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_plan_kernel' size-in-bits='512' is-struct='yes' visibility='default' id='e6a2a747'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='run' type-id='8e847925' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='num_tasks' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scratch_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='can_fail' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='may_overwrite' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='is_brief' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_profile_event' size-in-bits='448' is-struct='yes' visibility='default' id='c5e6574c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shapes' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='parent' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='start_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='duration_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_program_hook' size-in-bits='384' is-struct='yes' visibility='default' id='43da465c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='before_append_backward' type-id='e9663b13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='after_append_backward' type-id='e9663b13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='after_infer' type-id='e9663b13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='destructor' type-id='11db5c42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_tape_options' size-in-bits='192' is-struct='yes' visibility='default' id='c912251f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='persistent' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='watch_variables' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='registry' type-id='1ba5711e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_trace_cache_options' size-in-bits='640' is-struct='yes' visibility='default' id='d3107f77'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameter_names' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='num_parameter_names' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='fullgraph' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='max_traces' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='max_paths' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='rewrite' type-id='e9663b13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='destructor' type-id='11db5c42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tl_trace_sink' size-in-bits='256' is-struct='yes' visibility='default' id='b841ac6f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='add_input' type-id='2608bdd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='add_op' type-id='70ada345' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='finish' type-id='e687f70a' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a'/>
    <typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='tl_attr' type-id='6411f55d' id='c886a046'/>
    <typedef-decl name='tl_attr_kind' type-id='3ff5601b' id='e7769ef1'/>
    <typedef-decl name='tl_backend' type-id='8e3519c2' id='3cc3bde3'/>
    <typedef-decl name='tl_backend_entry' type-id='03a0e0ca' id='cc4fe918'/>
    <typedef-decl name='tl_backend_host' type-id='2c476e71' id='12730546'/>
    <typedef-decl name='tl_body_function' type-id='131db3f8' id='c8930726'/>
    <typedef-decl name='tl_buffer' type-id='74d9bd68' id='2b2bf0ff'/>
    <typedef-decl name='tl_c_function' type-id='953b12f8' id='1ef27f73'/>
    <typedef-decl name='tl_c_function_op' type-id='be47e252' id='e3412ad3'/>
    <typedef-decl name='tl_checked_function' type-id='cceb2152' id='f055281f'/>
    <typedef-decl name='tl_closure' type-id='a79e7a07' id='2d88412e'/>
    <typedef-decl name='tl_code' type-id='3ff5601b' id='8936a500'/>
    <typedef-decl name='tl_context' type-id='a83efb09' id='b6382cf0'/>
    <typedef-decl name='tl_destructor' type-id='b7f9d8e6' id='11db5c42'/>
    <typedef-decl name='tl_dtype' type-id='3ff5601b' id='6525f1ef'/>
    <typedef-decl name='tl_eager_options' type-id='ae56496f' id='d995cf1e'/>
    <typedef-decl name='tl_elementwise_loop' type-id='ff4d6a28' id='a9f9e1b2'/>
    <typedef-decl name='tl_function' type-id='40aded32' id='b0e2832d'/>
    <typedef-decl name='tl_generator' type-id='76a516c3' id='cae0b3ce'/>
    <typedef-decl name='tl_gradient_function' type-id='b09bd2a4' id='534d384e'/>
    <typedef-decl name='tl_gradient_registry' type-id='396c3198' id='c2472c71'/>
    <typedef-decl name='tl_hook_function' type-id='a6fd7f9b' id='e9663b13'/>
    <typedef-decl name='tl_host_callback' type-id='0c555cf6' id='bd8f5aff'/>
    <typedef-decl name='tl_host_function' type-id='131db3f8' id='dd9c42fc'/>
    <typedef-decl name='tl_kernel_call' type-id='3779dfb8' id='0074d21d'/>
    <typedef-decl name='tl_kernel_function' type-id='23a2e9e7' id='d1b2f13d'/>
    <typedef-decl name='tl_load_options' type-id='60e3e1e7' id='1778ec60'/>
    <typedef-decl name='tl_locator' type-id='3b70d372' id='ff6d8f19'/>
    <typedef-decl name='tl_op' type-id='e6763e29' id='af98c966'/>
    <typedef-decl name='tl_op_definition' type-id='5d183c13' id='904fb216'/>
    <typedef-decl name='tl_op_traits' type-id='8f92235e' id='e05d3dce'/>
    <typedef-decl name='tl_optimizer' type-id='e43c0ead' id='abc54280'/>
    <typedef-decl name='tl_output_types' type-id='54cca299' id='8c14cf62'/>
    <typedef-decl name='tl_partial_function' type-id='bda119d0' id='efe5956b'/>
    <typedef-decl name='tl_plan_kernel' type-id='e6a2a747' id='8e9ad922'/>
    <typedef-decl name='tl_prepared' type-id='80450eab' id='396beb84'/>
    <typedef-decl name='tl_profile_event' type-id='c5e6574c' id='57db293d'/>
    <typedef-decl name='tl_program_hook' type-id='43da465c' id='d7b87d1f'/>
    <typedef-decl name='tl_scope' type-id='8fe128fa' id='85b4bb77'/>
    <typedef-decl name='tl_scope_body' type-id='21fb1e6f' id='7728b8c4'/>
    <typedef-decl name='tl_scope_enter' type-id='a31339d3' id='e135e73e'/>
    <typedef-decl name='tl_scope_exit' type-id='7369d64b' id='d93e8a48'/>
    <typedef-decl name='tl_shape_function' type-id='adbf8580' id='5e8a6b7f'/>
    <typedef-decl name='tl_status' type-id='eb2f62c0' id='a235188b'/>
    <typedef-decl name='tl_tape_options' type-id='c912251f' id='56df21dc'/>
    <typedef-decl name='tl_tensor' type-id='15dddd57' id='f544a218'/>
    <typedef-decl name='tl_text' type-id='f4541ebd' id='e5850d0a'/>
    <typedef-decl name='tl_trace_cache' type-id='a843556e' id='475536c3'/>
    <typedef-decl name='tl_trace_cache_options' type-id='d3107f77' id='4429904a'/>
    <typedef-decl name='tl_trace_call' type-id='b257b714' id='6ee1f89f'/>
    <typedef-decl name='tl_trace_sink' type-id='b841ac6f' id='3c508e80'/>
    <typedef-decl name='tl_variable' type-id='6272dbea' id='18467731'/>
    <typedef-decl name='tl_weights' type-id='407bd96f' id='11179baa'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
    <pointer-type-def type-id='4572a18f' size-in-bits='64' id='3cfca5d7'/>
    <pointer-type-def type-id='3cfca5d7' size-in-bits='64' id='feb94d47'/>
    <pointer-type-def type-id='9089c088' size-in-bits='64' id='2e154b9e'/>
    <pointer-type-def type-id='2e154b9e' size-in-bits='64' id='3f862c5c'/>
    <pointer-type-def type-id='a334b94b' size-in-bits='64' id='19ff87ef'/>
    <pointer-type-def type-id='068d9836' size-in-bits='64' id='ff4d6a28'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <qualified-type-def type-id='c894953d' const='yes' id='4ab96a04'/>
    <pointer-type-def type-id='4ab96a04' size-in-bits='64' id='cfe2266a'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='d0646290' size-in-bits='64' id='3b70d372'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='505bed1a' const='yes' id='53d0b9e5'/>
    <pointer-type-def type-id='53d0b9e5' size-in-bits='64' id='c09480dd'/>
    <pointer-type-def type-id='505bed1a' size-in-bits='64' id='b0b66290'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <qualified-type-def type-id='c886a046' const='yes' id='518936d6'/>
    <pointer-type-def type-id='518936d6' size-in-bits='64' id='57018eb4'/>
    <qualified-type-def type-id='8e3519c2' const='yes' id='ff9ad473'/>
    <qualified-type-def type-id='3cc3bde3' const='yes' id='ff9ad474'/>
    <pointer-type-def type-id='ff9ad473' size-in-bits='64' id='b9bc481b'/>
    <pointer-type-def type-id='ff9ad474' size-in-bits='64' id='b9bc481c'/>
    <pointer-type-def type-id='b9bc481b' size-in-bits='64' id='9465a523'/>
    <pointer-type-def type-id='b9bc481c' size-in-bits='64' id='9465a524'/>
    <qualified-type-def type-id='2c476e71' const='yes' id='9df80256'/>
    <qualified-type-def type-id='12730546' const='yes' id='9df80257'/>
    <pointer-type-def type-id='9df80256' size-in-bits='64' id='296be934'/>
    <pointer-type-def type-id='9df80257' size-in-bits='64' id='296be935'/>
    <qualified-type-def type-id='2b2bf0ff' const='yes' id='0132436f'/>
    <pointer-type-def type-id='0132436f' size-in-bits='64' id='271fe59f'/>
    <qualified-type-def type-id='e3412ad3' const='yes' id='e6efaf03'/>
    <pointer-type-def type-id='e6efaf03' size-in-bits='64' id='b450bd8b'/>
    <qualified-type-def type-id='2d88412e' const='yes' id='1012c45e'/>
    <pointer-type-def type-id='1012c45e' size-in-bits='64' id='c18b429c'/>
    <qualified-type-def type-id='b6382cf0' const='yes' id='41d9f5e0'/>
    <pointer-type-def type-id='41d9f5e0' size-in-bits='64' id='741decfe'/>
    <qualified-type-def type-id='6525f1ef' const='yes' id='4aebdcdf'/>
    <pointer-type-def type-id='4aebdcdf' size-in-bits='64' id='e64cd5af'/>
    <qualified-type-def type-id='d995cf1e' const='yes' id='8e4529ce'/>
    <pointer-type-def type-id='8e4529ce' size-in-bits='64' id='dae0f1ec'/>
    <qualified-type-def type-id='b0e2832d' const='yes' id='99e3b01d'/>
    <pointer-type-def type-id='99e3b01d' size-in-bits='64' id='786e6695'/>
    <qualified-type-def type-id='bd8f5aff' const='yes' id='bebdbe2f'/>
    <pointer-type-def type-id='bebdbe2f' size-in-bits='64' id='49b221df'/>
    <qualified-type-def type-id='0074d21d' const='yes' id='d569092d'/>
    <pointer-type-def type-id='d569092d' size-in-bits='64' id='fb593605'/>
    <qualified-type-def type-id='1778ec60' const='yes' id='ef6a90d0'/>
    <pointer-type-def type-id='ef6a90d0' size-in-bits='64' id='dec2398e'/>
    <qualified-type-def type-id='af98c966' const='yes' id='fe891a76'/>
    <pointer-type-def type-id='fe891a76' size-in-bits='64' id='0dd47ed4'/>
    <qualified-type-def type-id='904fb216' const='yes' id='dfa79446'/>
    <pointer-type-def type-id='dfa79446' size-in-bits='64' id='80cea604'/>
    <qualified-type-def type-id='abc54280' const='yes' id='67f5f810'/>
    <pointer-type-def type-id='67f5f810' size-in-bits='64' id='e235c34e'/>
    <qualified-type-def type-id='8e9ad922' const='yes' id='843c1c52'/>
    <pointer-type-def type-id='843c1c52' size-in-bits='64' id='a2a0d0e8'/>
    <qualified-type-def type-id='396beb84' const='yes' id='1ae6f674'/>
    <pointer-type-def type-id='1ae6f674' size-in-bits='64' id='b795d5fa'/>
    <qualified-type-def type-id='d7b87d1f' const='yes' id='de081d8f'/>
    <pointer-type-def type-id='de081d8f' size-in-bits='64' id='2bc6aabf'/>
    <qualified-type-def type-id='a235188b' const='yes' id='e9713c9b'/>
    <pointer-type-def type-id='e9713c9b' size-in-bits='64' id='2e428aa3'/>
    <qualified-type-def type-id='56df21dc' const='yes' id='00e2698c'/>
    <pointer-type-def type-id='00e2698c' size-in-bits='64' id='0a6c5052'/>
    <qualified-type-def type-id='f544a218' const='yes' id='9675a2a8'/>
    <pointer-type-def type-id='9675a2a8' size-in-bits='64' id='5d2ed2a6'/>
    <qualified-type-def type-id='e5850d0a' const='yes' id='8c2aeb1a'/>
    <pointer-type-def type-id='8c2aeb1a' size-in-bits='64' id='d7903c90'/>
    <qualified-type-def type-id='475536c3' const='yes' id='c36ffb73'/>
    <pointer-type-def type-id='c36ffb73' size-in-bits='64' id='0248ad1b'/>
    <qualified-type-def type-id='4429904a' const='yes' id='32d739fa'/>
    <pointer-type-def type-id='32d739fa' size-in-bits='64' id='d8d00270'/>
    <qualified-type-def type-id='3c508e80' const='yes' id='37135cb0'/>
    <pointer-type-def type-id='37135cb0' size-in-bits='64' id='4d7ac66e'/>
    <qualified-type-def type-id='11179baa' const='yes' id='f47db71a'/>
    <pointer-type-def type-id='f47db71a' size-in-bits='64' id='11e76090'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='c886a046' size-in-bits='64' id='104a3f7d'/>
    <pointer-type-def type-id='104a3f7d' size-in-bits='64' id='fbe1b5f5'/>
    <pointer-type-def type-id='2d88412e' size-in-bits='64' id='2c03b28f'/>
    <pointer-type-def type-id='2c03b28f' size-in-bits='64' id='eed239bf'/>
    <pointer-type-def type-id='b6382cf0' size-in-bits='64' id='156a1061'/>
    <pointer-type-def type-id='156a1061' size-in-bits='64' id='00f7a611'/>
    <pointer-type-def type-id='6525f1ef' size-in-bits='64' id='777832b4'/>
    <pointer-type-def type-id='b0e2832d' size-in-bits='64' id='16922690'/>
    <qualified-type-def type-id='16922690' const='yes' id='4c644e23'/>
    <pointer-type-def type-id='4c644e23' size-in-bits='64' id='4ae6d82b'/>
    <pointer-type-def type-id='16922690' size-in-bits='64' id='4212f6ce'/>
    <pointer-type-def type-id='cae0b3ce' size-in-bits='64' id='a9f12823'/>
    <pointer-type-def type-id='a9f12823' size-in-bits='64' id='8fa2062b'/>
    <pointer-type-def type-id='c2472c71' size-in-bits='64' id='1ba5711e'/>
    <pointer-type-def type-id='1ba5711e' size-in-bits='64' id='b97134dc'/>
    <pointer-type-def type-id='af98c966' size-in-bits='64' id='508a9731'/>
    <pointer-type-def type-id='508a9731' size-in-bits='64' id='e52bdf81'/>
    <pointer-type-def type-id='abc54280' size-in-bits='64' id='3b9bf7ad'/>
    <pointer-type-def type-id='3b9bf7ad' size-in-bits='64' id='5d86a985'/>
    <pointer-type-def type-id='8c14cf62' size-in-bits='64' id='c9056b21'/>
    <pointer-type-def type-id='396beb84' size-in-bits='64' id='129f2e5b'/>
    <pointer-type-def type-id='129f2e5b' size-in-bits='64' id='c1961be3'/>
    <pointer-type-def type-id='57db293d' size-in-bits='64' id='65875f9a'/>
    <pointer-type-def type-id='d7b87d1f' size-in-bits='64' id='d6f99f1a'/>
    <pointer-type-def type-id='85b4bb77' size-in-bits='64' id='3e55dc78'/>
    <pointer-type-def type-id='3e55dc78' size-in-bits='64' id='7329d516'/>
    <pointer-type-def type-id='a235188b' size-in-bits='64' id='4368cc26'/>
    <pointer-type-def type-id='3a260c68' size-in-bits='64' id='ae3b1f62'/>
    <pointer-type-def type-id='c9fa46e0' size-in-bits='64' id='03a0e0ca'/>
    <pointer-type-def type-id='c2e86a5a' size-in-bits='64' id='2f08a8ec'/>
    <pointer-type-def type-id='378da6ca' size-in-bits='64' id='88ae665c'/>
    <pointer-type-def type-id='ab2563cc' size-in-bits='64' id='e2ec4e2e'/>
    <pointer-type-def type-id='ca20a466' size-in-bits='64' id='b54b45c8'/>
    <pointer-type-def type-id='a521273c' size-in-bits='64' id='2608bdd6'/>
    <pointer-type-def type-id='24eddb36' size-in-bits='64' id='c2575888'/>
    <pointer-type-def type-id='85343e5b' size-in-bits='64' id='23a2e9e7'/>
    <pointer-type-def type-id='9b1a2aa6' size-in-bits='64' id='adbf8580'/>
    <pointer-type-def type-id='43989ee1' size-in-bits='64' id='70ada345'/>
    <pointer-type-def type-id='07b42352' size-in-bits='64' id='b09bd2a4'/>
    <pointer-type-def type-id='ad5e4076' size-in-bits='64' id='bda119d0'/>
    <pointer-type-def type-id='3a3a5dd8' size-in-bits='64' id='cceb2152'/>
    <pointer-type-def type-id='ff4f1616' size-in-bits='64' id='131db3f8'/>
    <pointer-type-def type-id='b68ab1af' size-in-bits='64' id='a31339d3'/>
    <pointer-type-def type-id='bbe429df' size-in-bits='64' id='7369d64b'/>
    <pointer-type-def type-id='0424010b' size-in-bits='64' id='21fb1e6f'/>
    <pointer-type-def type-id='9a69ad47' size-in-bits='64' id='a6fd7f9b'/>
    <pointer-type-def type-id='96c825e8' size-in-bits='64' id='e687f70a'/>
    <pointer-type-def type-id='bbe3a5ce' size-in-bits='64' id='605fb428'/>
    <pointer-type-def type-id='bb0cef8b' size-in-bits='64' id='aeeed297'/>
    <pointer-type-def type-id='f544a218' size-in-bits='64' id='16acaf2f'/>
    <qualified-type-def type-id='16acaf2f' const='yes' id='5973eb3c'/>
    <pointer-type-def type-id='5973eb3c' size-in-bits='64' id='e77b13a2'/>
    <pointer-type-def type-id='16acaf2f' size-in-bits='64' id='b6d784df'/>
    <pointer-type-def type-id='e5850d0a' size-in-bits='64' id='103273cd'/>
    <pointer-type-def type-id='103273cd' size-in-bits='64' id='666c74a5'/>
    <pointer-type-def type-id='475536c3' size-in-bits='64' id='50ab7004'/>
    <pointer-type-def type-id='50ab7004' size-in-bits='64' id='2be1986a'/>
    <pointer-type-def type-id='6ee1f89f' size-in-bits='64' id='2d27d812'/>
    <pointer-type-def type-id='2d27d812' size-in-bits='64' id='4db96028'/>
    <pointer-type-def type-id='18467731' size-in-bits='64' id='cc73ba68'/>
    <qualified-type-def type-id='cc73ba68' const='yes' id='da442bbb'/>
    <pointer-type-def type-id='da442bbb' size-in-bits='64' id='2a509543'/>
    <pointer-type-def type-id='cc73ba68' size-in-bits='64' id='1c2e35e6'/>
    <pointer-type-def type-id='11179baa' size-in-bits='64' id='d98c1f37'/>
    <pointer-type-def type-id='d98c1f37' size-in-bits='64' id='9494faa7'/>
    <pointer-type-def type-id='7859a621' size-in-bits='64' id='8e847925'/>
    <pointer-type-def type-id='33b4c7e9' size-in-bits='64' id='4b58aa6d'/>
    <pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
    <pointer-type-def type-id='708c776f' size-in-bits='64' id='261d9483'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='2922fb19' size-in-bits='64' id='1ed1e4cd'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='DLManagedTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='4572a18f'/>
    <class-decl name='DLManagedTensorVersioned' is-struct='yes' visibility='default' is-declaration-only='yes' id='9089c088'/>
    <class-decl name='tl_attr' is-struct='yes' visibility='default' is-declaration-only='yes' id='6411f55d'/>
    <class-decl name='tl_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='74d9bd68'/>
    <class-decl name='tl_closure' is-struct='yes' visibility='default' is-declaration-only='yes' id='a79e7a07'/>
    <class-decl name='tl_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='a83efb09'/>
    <class-decl name='tl_function' is-struct='yes' visibility='default' is-declaration-only='yes' id='40aded32'/>
    <class-decl name='tl_generator' is-struct='yes' visibility='default' is-declaration-only='yes' id='76a516c3'/>
    <class-decl name='tl_gradient_registry' is-struct='yes' visibility='default' is-declaration-only='yes' id='396c3198'/>
    <class-decl name='tl_kernel_call' is-struct='yes' visibility='default' is-declaration-only='yes' id='3779dfb8'/>
    <class-decl name='tl_op' is-struct='yes' visibility='default' is-declaration-only='yes' id='e6763e29'/>
    <class-decl name='tl_optimizer' is-struct='yes' visibility='default' is-declaration-only='yes' id='e43c0ead'/>
    <class-decl name='tl_output_types' is-struct='yes' visibility='default' is-declaration-only='yes' id='54cca299'/>
    <class-decl name='tl_prepared' is-struct='yes' visibility='default' is-declaration-only='yes' id='80450eab'/>
    <class-decl name='tl_scope' is-struct='yes' visibility='default' is-declaration-only='yes' id='8fe128fa'/>
    <class-decl name='tl_status' is-struct='yes' visibility='default' is-declaration-only='yes' id='eb2f62c0'/>
    <class-decl name='tl_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='15dddd57'/>
    <class-decl name='tl_text' is-struct='yes' visibility='default' is-declaration-only='yes' id='f4541ebd'/>
    <class-decl name='tl_trace_cache' is-struct='yes' visibility='default' is-declaration-only='yes' id='a843556e'/>
    <class-decl name='tl_trace_call' is-struct='yes' visibility='default' is-declaration-only='yes' id='b257b714'/>
    <class-decl name='tl_variable' is-struct='yes' visibility='default' is-declaration-only='yes' id='6272dbea'/>
    <class-decl name='tl_weights' is-struct='yes' visibility='default' is-declaration-only='yes' id='407bd96f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='tl_abs' mangled-name='tl_abs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_abs@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_acos' mangled-name='tl_acos' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_acos@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_acosh' mangled-name='tl_acosh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_acosh@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_add' mangled-name='tl_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_add@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_all' mangled-name='tl_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_all@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_any' mangled-name='tl_any' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_any@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_arange' mangled-name='tl_arange' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_arange@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_argmax' mangled-name='tl_argmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_argmax@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_argmin' mangled-name='tl_argmin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_argmin@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_argsort' mangled-name='tl_argsort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_argsort@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_asin' mangled-name='tl_asin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_asin@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_asinh' mangled-name='tl_asinh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_asinh@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_assign_add_variable' mangled-name='tl_assign_add_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_assign_add_variable@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_assign_slice_variable' mangled-name='tl_assign_slice_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_assign_slice_variable@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_assign_sub_variable' mangled-name='tl_assign_sub_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_assign_sub_variable@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_assign_variable' mangled-name='tl_assign_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_assign_variable@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_atan' mangled-name='tl_atan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_atan@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_atan2' mangled-name='tl_atan2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_atan2@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_atanh' mangled-name='tl_atanh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_atanh@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attention' mangled-name='tl_attention' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attention@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_avg_pool' mangled-name='tl_avg_pool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_avg_pool@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_batch_norm' mangled-name='tl_batch_norm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_batch_norm@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_batch_norm_training' mangled-name='tl_batch_norm_training' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_batch_norm_training@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_bitcast' mangled-name='tl_bitcast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_bitcast@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_bitwise_and' mangled-name='tl_bitwise_and' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_bitwise_and@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_bitwise_or' mangled-name='tl_bitwise_or' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_bitwise_or@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_bitwise_xor' mangled-name='tl_bitwise_xor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_bitwise_xor@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_broadcast_to' mangled-name='tl_broadcast_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_broadcast_to@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_broadcast_to_dynamic' mangled-name='tl_broadcast_to_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_broadcast_to_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cast' mangled-name='tl_cast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cast@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_ceil' mangled-name='tl_ceil' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_ceil@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_check_numerics' mangled-name='tl_check_numerics' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_check_numerics@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cholesky' mangled-name='tl_cholesky' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cholesky@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_clip' mangled-name='tl_clip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_clip@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_concat' mangled-name='tl_concat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_concat@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_constant' mangled-name='tl_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_constant@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_conv2d' mangled-name='tl_conv2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_conv2d@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_conv2d_backprop_filter' mangled-name='tl_conv2d_backprop_filter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_conv2d_backprop_filter@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_conv2d_backprop_input' mangled-name='tl_conv2d_backprop_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_conv2d_backprop_input@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_copy' mangled-name='tl_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_copy@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_copy_sign' mangled-name='tl_copy_sign' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_copy_sign@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cos' mangled-name='tl_cos' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cos@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cosh' mangled-name='tl_cosh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cosh@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_count_nonzero' mangled-name='tl_count_nonzero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_count_nonzero@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cross_entropy' mangled-name='tl_cross_entropy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cross_entropy@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cumulative_prod' mangled-name='tl_cumulative_prod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cumulative_prod@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cumulative_sum' mangled-name='tl_cumulative_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cumulative_sum@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_diff' mangled-name='tl_diff' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_diff@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_digamma' mangled-name='tl_digamma' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_digamma@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_div' mangled-name='tl_div' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_div@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_div_no_nan' mangled-name='tl_div_no_nan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_div_no_nan@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_dropout' mangled-name='tl_dropout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dropout@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_dynamic_slice' mangled-name='tl_dynamic_slice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dynamic_slice@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_dynamic_slice_update' mangled-name='tl_dynamic_slice_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dynamic_slice_update@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_einsum' mangled-name='tl_einsum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_einsum@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_elu' mangled-name='tl_elu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_elu@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_equal' mangled-name='tl_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_equal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_erf' mangled-name='tl_erf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_erf@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_erfc' mangled-name='tl_erfc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_erfc@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_exp' mangled-name='tl_exp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_exp@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_expand_dims' mangled-name='tl_expand_dims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_expand_dims@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_expm1' mangled-name='tl_expm1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_expm1@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_eye' mangled-name='tl_eye' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_eye@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_flip' mangled-name='tl_flip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_flip@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_floor' mangled-name='tl_floor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_floor@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_floor_div' mangled-name='tl_floor_div' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_floor_div@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_floor_mod' mangled-name='tl_floor_mod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_floor_mod@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_full' mangled-name='tl_full' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_full@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_full_dynamic' mangled-name='tl_full_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_full_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_full_like' mangled-name='tl_full_like' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_full_like@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gather' mangled-name='tl_gather' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gather@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gather_nd' mangled-name='tl_gather_nd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gather_nd@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gelu' mangled-name='tl_gelu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gelu@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_greater' mangled-name='tl_greater' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_greater@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_greater_equal' mangled-name='tl_greater_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_greater_equal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_hypot' mangled-name='tl_hypot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_hypot@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_identity' mangled-name='tl_identity' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_identity@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_identity_n' mangled-name='tl_identity_n' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_identity_n@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_index' mangled-name='tl_index' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_index@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_int_scalar' mangled-name='tl_int_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_int_scalar@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_invert' mangled-name='tl_invert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_invert@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_iota' mangled-name='tl_iota' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_iota@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_is_finite' mangled-name='tl_is_finite' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_is_finite@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_is_inf' mangled-name='tl_is_inf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_is_inf@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_is_nan' mangled-name='tl_is_nan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_is_nan@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_layer_norm' mangled-name='tl_layer_norm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_layer_norm@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_leaky_relu' mangled-name='tl_leaky_relu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_leaky_relu@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_left_shift' mangled-name='tl_left_shift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_left_shift@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_less' mangled-name='tl_less' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_less@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_less_equal' mangled-name='tl_less_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_less_equal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_lgamma' mangled-name='tl_lgamma' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_lgamma@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_linspace' mangled-name='tl_linspace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_linspace@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_log' mangled-name='tl_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_log@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_log10' mangled-name='tl_log10' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_log10@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_log1p' mangled-name='tl_log1p' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_log1p@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_log2' mangled-name='tl_log2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_log2@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_log_add_exp' mangled-name='tl_log_add_exp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_log_add_exp@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_log_softmax' mangled-name='tl_log_softmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_log_softmax@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_logsumexp' mangled-name='tl_logsumexp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_logsumexp@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_logical_and' mangled-name='tl_logical_and' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_logical_and@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_logical_not' mangled-name='tl_logical_not' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_logical_not@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_logical_or' mangled-name='tl_logical_or' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_logical_or@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_logical_xor' mangled-name='tl_logical_xor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_logical_xor@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_matmul' mangled-name='tl_matmul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_matmul@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_matrix_transpose' mangled-name='tl_matrix_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_matrix_transpose@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_max' mangled-name='tl_max' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_max@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_max_pool' mangled-name='tl_max_pool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_max_pool@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_maximum' mangled-name='tl_maximum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_maximum@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_mean' mangled-name='tl_mean' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_mean@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_meshgrid' mangled-name='tl_meshgrid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_meshgrid@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_min' mangled-name='tl_min' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_min@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_minimum' mangled-name='tl_minimum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_minimum@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_moveaxis' mangled-name='tl_moveaxis' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_moveaxis@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_mul' mangled-name='tl_mul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_mul@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_mul_no_nan' mangled-name='tl_mul_no_nan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_mul_no_nan@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_neg' mangled-name='tl_neg' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_neg@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_next_after' mangled-name='tl_next_after' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_next_after@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_next_random_key' mangled-name='tl_next_random_key' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_next_random_key@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_not_equal' mangled-name='tl_not_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_not_equal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_one_hot' mangled-name='tl_one_hot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_one_hot@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_ones' mangled-name='tl_ones' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_ones@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_ones_dynamic' mangled-name='tl_ones_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_ones_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_ones_like' mangled-name='tl_ones_like' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_ones_like@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_pad' mangled-name='tl_pad' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_pad@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_polygamma' mangled-name='tl_polygamma' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_polygamma@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_pow' mangled-name='tl_pow' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_pow@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_prod' mangled-name='tl_prod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_prod@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_bits' mangled-name='tl_random_bits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_bits@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_bits_dynamic' mangled-name='tl_random_bits_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_bits_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_integer' mangled-name='tl_random_integer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_integer@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_integer_dynamic' mangled-name='tl_random_integer_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_integer_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_normal' mangled-name='tl_random_normal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_normal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_normal_dynamic' mangled-name='tl_random_normal_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_normal_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_permutation' mangled-name='tl_random_permutation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_permutation@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_uniform' mangled-name='tl_random_uniform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_uniform@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_random_uniform_dynamic' mangled-name='tl_random_uniform_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_random_uniform_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_read_variable' mangled-name='tl_read_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_read_variable@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_reciprocal' mangled-name='tl_reciprocal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_reciprocal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_relu' mangled-name='tl_relu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_relu@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_repeat' mangled-name='tl_repeat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_repeat@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_reshape' mangled-name='tl_reshape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_reshape@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_reshape_dynamic' mangled-name='tl_reshape_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_reshape_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_right_shift' mangled-name='tl_right_shift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_right_shift@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_roll' mangled-name='tl_roll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_roll@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_round' mangled-name='tl_round' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_round@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_rsqrt' mangled-name='tl_rsqrt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_rsqrt@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scalar' mangled-name='tl_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scalar@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scatter_add' mangled-name='tl_scatter_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scatter_add@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scatter_update' mangled-name='tl_scatter_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scatter_update@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_searchsorted' mangled-name='tl_searchsorted' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_searchsorted@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_select' mangled-name='tl_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_select@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_shape' mangled-name='tl_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_shape@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sigmoid' mangled-name='tl_sigmoid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sigmoid@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sign' mangled-name='tl_sign' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sign@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_signbit' mangled-name='tl_signbit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_signbit@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_silu' mangled-name='tl_silu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_silu@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sin' mangled-name='tl_sin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sin@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sinh' mangled-name='tl_sinh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sinh@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_slice' mangled-name='tl_slice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_slice@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_slice_update' mangled-name='tl_slice_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_slice_update@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_slogdet' mangled-name='tl_slogdet' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_slogdet@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_softmax' mangled-name='tl_softmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_softmax@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_softplus' mangled-name='tl_softplus' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_softplus@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_solve' mangled-name='tl_solve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_solve@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sort' mangled-name='tl_sort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sort@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_split' mangled-name='tl_split' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_split@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sqrt' mangled-name='tl_sqrt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sqrt@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_square' mangled-name='tl_square' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_square@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_squeeze' mangled-name='tl_squeeze' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_squeeze@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_stack' mangled-name='tl_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_stack@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_std' mangled-name='tl_std' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_std@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_stop_gradient' mangled-name='tl_stop_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_stop_gradient@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sub' mangled-name='tl_sub' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sub@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sum' mangled-name='tl_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sum@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sum_to' mangled-name='tl_sum_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sum_to@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sum_to_dynamic' mangled-name='tl_sum_to_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sum_to_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_take_along_axis' mangled-name='tl_take_along_axis' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_take_along_axis@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tan' mangled-name='tl_tan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tan@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tanh' mangled-name='tl_tanh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tanh@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensordot' mangled-name='tl_tensordot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensordot@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tile' mangled-name='tl_tile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tile@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_top_k' mangled-name='tl_top_k' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_top_k@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_transpose' mangled-name='tl_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_transpose@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_triangular_solve' mangled-name='tl_triangular_solve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_triangular_solve@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tril' mangled-name='tl_tril' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tril@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_triu' mangled-name='tl_triu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_triu@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trunc' mangled-name='tl_trunc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trunc@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_unstack' mangled-name='tl_unstack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_unstack@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_var' mangled-name='tl_var' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_var@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_vecdot' mangled-name='tl_vecdot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_vecdot@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_zeros' mangled-name='tl_zeros' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_zeros@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_zeros_dynamic' mangled-name='tl_zeros_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_zeros_dynamic@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_zeros_like' mangled-name='tl_zeros_like' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_zeros_like@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_backend_init' mangled-name='tl_backend_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_backend_init@@TAPELINE_0'>
      <parameter type-id='296be935'/>
      <parameter type-id='9465a524'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_status_new' mangled-name='tl_status_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_status_new@@TAPELINE_0'>
      <parameter type-id='8936a500'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_status_code' mangled-name='tl_status_code' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_status_code@@TAPELINE_0'>
      <parameter type-id='2e428aa3'/>
      <return type-id='8936a500'/>
    </function-decl>
    <function-decl name='tl_status_message' mangled-name='tl_status_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_status_message@@TAPELINE_0'>
      <parameter type-id='2e428aa3'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_status_release' mangled-name='tl_status_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_status_release@@TAPELINE_0'>
      <parameter type-id='4368cc26'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_code_name' mangled-name='tl_code_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_code_name@@TAPELINE_0'>
      <parameter type-id='8936a500'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_text_new' mangled-name='tl_text_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_text_new@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_text_data' mangled-name='tl_text_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_text_data@@TAPELINE_0'>
      <parameter type-id='d7903c90'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_text_size' mangled-name='tl_text_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_text_size@@TAPELINE_0'>
      <parameter type-id='d7903c90'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_text_release' mangled-name='tl_text_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_text_release@@TAPELINE_0'>
      <parameter type-id='103273cd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_version' mangled-name='tl_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_version@@TAPELINE_0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_live_bytes' mangled-name='tl_live_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_live_bytes@@TAPELINE_0'>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tl_eager_new' mangled-name='tl_eager_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_eager_new@@TAPELINE_0'>
      <parameter type-id='dae0f1ec'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_pool_new' mangled-name='tl_pool_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_pool_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_pool_clear' mangled-name='tl_pool_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_pool_clear@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_pool_adopt' mangled-name='tl_pool_adopt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_pool_adopt@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_no_grad_new' mangled-name='tl_no_grad_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_no_grad_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_decompose_new' mangled-name='tl_decompose_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_decompose_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_context_parent' mangled-name='tl_context_parent' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_parent@@TAPELINE_0'>
      <parameter type-id='741decfe'/>
      <return type-id='156a1061'/>
    </function-decl>
    <function-decl name='tl_context_is_tracing' mangled-name='tl_context_is_tracing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_is_tracing@@TAPELINE_0'>
      <parameter type-id='741decfe'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_context_retain' mangled-name='tl_context_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_retain@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <return type-id='156a1061'/>
    </function-decl>
    <function-decl name='tl_context_release' mangled-name='tl_context_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_release@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_cond' mangled-name='tl_cond' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cond@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_while_loop' mangled-name='tl_while_loop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_while_loop@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_fori_loop' mangled-name='tl_fori_loop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_fori_loop@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scan' mangled-name='tl_scan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scan@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_checkpoint' mangled-name='tl_checkpoint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_checkpoint@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_body_tracer_new' mangled-name='tl_body_tracer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_body_tracer_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_cond_functions' mangled-name='tl_cond_functions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_cond_functions@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16922690'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_while_loop_functions' mangled-name='tl_while_loop_functions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_while_loop_functions@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scan_function' mangled-name='tl_scan_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scan_function@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_checkpoint_function' mangled-name='tl_checkpoint_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_checkpoint_function@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_context_cancel' mangled-name='tl_context_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_cancel@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_tensor_from_dlpack' mangled-name='tl_tensor_from_dlpack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_from_dlpack@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='2e154b9e'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_from_dlpack_legacy' mangled-name='tl_tensor_from_dlpack_legacy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_from_dlpack_legacy@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='3cfca5d7'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_to_dlpack' mangled-name='tl_tensor_to_dlpack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_to_dlpack@@TAPELINE_0'>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='3f862c5c'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_to_dlpack_legacy' mangled-name='tl_tensor_to_dlpack_legacy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_to_dlpack_legacy@@TAPELINE_0'>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='feb94d47'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_dlpack_release' mangled-name='tl_dlpack_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dlpack_release@@TAPELINE_0'>
      <parameter type-id='2e154b9e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_dlpack_legacy_release' mangled-name='tl_dlpack_legacy_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dlpack_legacy_release@@TAPELINE_0'>
      <parameter type-id='3cfca5d7'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_op_register_c_function' mangled-name='tl_op_register_c_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_register_c_function@@TAPELINE_0'>
      <parameter type-id='b450bd8b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_closure_new' mangled-name='tl_closure_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_closure_new@@TAPELINE_0'>
      <parameter type-id='b795d5fa'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eed239bf'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_closure_function' mangled-name='tl_closure_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_closure_function@@TAPELINE_0'>
      <parameter type-id='c18b429c'/>
      <return type-id='1ef27f73'/>
    </function-decl>
    <function-decl name='tl_closure_take_error' mangled-name='tl_closure_take_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_closure_take_error@@TAPELINE_0'>
      <parameter type-id='2c03b28f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_closure_release' mangled-name='tl_closure_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_closure_release@@TAPELINE_0'>
      <parameter type-id='2c03b28f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_function_save' mangled-name='tl_function_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_save@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_serialize' mangled-name='tl_function_serialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_serialize@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_load' mangled-name='tl_function_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_load@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='dec2398e'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_parse' mangled-name='tl_function_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_parse@@TAPELINE_0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='dec2398e'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_summarize' mangled-name='tl_function_summarize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_summarize@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='dec2398e'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_weights_save' mangled-name='tl_weights_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_save@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_weights_load' mangled-name='tl_weights_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_load@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9494faa7'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_weights_parse' mangled-name='tl_weights_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_parse@@TAPELINE_0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9494faa7'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_weights_release' mangled-name='tl_weights_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_release@@TAPELINE_0'>
      <parameter type-id='d98c1f37'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_weights_count' mangled-name='tl_weights_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_count@@TAPELINE_0'>
      <parameter type-id='11e76090'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_weights_name' mangled-name='tl_weights_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_name@@TAPELINE_0'>
      <parameter type-id='11e76090'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_weights_find' mangled-name='tl_weights_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_find@@TAPELINE_0'>
      <parameter type-id='11e76090'/>
      <parameter type-id='80f4b756'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_weights_restore' mangled-name='tl_weights_restore' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_weights_restore@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='11e76090'/>
      <parameter type-id='13956559'/>
      <parameter type-id='2a509543'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_npy_save' mangled-name='tl_npy_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_npy_save@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_npy_load' mangled-name='tl_npy_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_npy_load@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_npy_parse' mangled-name='tl_npy_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_npy_parse@@TAPELINE_0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_num_backends' mangled-name='tl_num_backends' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_num_backends@@TAPELINE_0'>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_backend_name' mangled-name='tl_backend_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_backend_name@@TAPELINE_0'>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_default_backend' mangled-name='tl_default_backend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_default_backend@@TAPELINE_0'>
      <parameter type-id='7d3cd834'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_set_default_backend' mangled-name='tl_set_default_backend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_set_default_backend@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tracer_new' mangled-name='tl_tracer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tracer_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tracer_add_parameter' mangled-name='tl_tracer_add_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tracer_add_parameter@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tracer_add_variable' mangled-name='tl_tracer_add_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tracer_add_variable@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1c2e35e6'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tracer_set_locator' mangled-name='tl_tracer_set_locator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tracer_set_locator@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='ff6d8f19'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tracer_finalize' mangled-name='tl_tracer_finalize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tracer_finalize@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_retain' mangled-name='tl_function_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_retain@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <return type-id='16922690'/>
    </function-decl>
    <function-decl name='tl_function_release' mangled-name='tl_function_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_release@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_function_name' mangled-name='tl_function_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_name@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_function_backend' mangled-name='tl_function_backend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_backend@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_function_num_parameters' mangled-name='tl_function_num_parameters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_num_parameters@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_function_parameter_name' mangled-name='tl_function_parameter_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_parameter_name@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_function_parameter' mangled-name='tl_function_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_parameter@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_function_num_outputs' mangled-name='tl_function_num_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_num_outputs@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_function_output' mangled-name='tl_function_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_output@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_function_num_ops' mangled-name='tl_function_num_ops' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_num_ops@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_function_op_type' mangled-name='tl_function_op_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_op_type@@TAPELINE_0'>
      <parameter type-id='786e6695'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_function_call' mangled-name='tl_function_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_call@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_replay' mangled-name='tl_function_replay' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_replay@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_print' mangled-name='tl_function_print' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_print@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_context_add_function' mangled-name='tl_context_add_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_add_function@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_context_remove_function' mangled-name='tl_context_remove_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_remove_function@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_prepared_new' mangled-name='tl_prepared_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_prepared_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c1961be3'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_prepared_output' mangled-name='tl_prepared_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_prepared_output@@TAPELINE_0'>
      <parameter type-id='b795d5fa'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_prepared_run' mangled-name='tl_prepared_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_prepared_run@@TAPELINE_0'>
      <parameter type-id='129f2e5b'/>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_prepared_release' mangled-name='tl_prepared_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_prepared_release@@TAPELINE_0'>
      <parameter type-id='129f2e5b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_held_bytes' mangled-name='tl_held_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_held_bytes@@TAPELINE_0'>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tl_set_memory_limit' mangled-name='tl_set_memory_limit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_set_memory_limit@@TAPELINE_0'>
      <parameter type-id='9da381c4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_new' mangled-name='tl_op_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e52bdf81'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_release' mangled-name='tl_op_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_release@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_op_set_name' mangled-name='tl_op_set_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_name@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_location' mangled-name='tl_op_set_location' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_location@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_add_input' mangled-name='tl_op_add_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_add_input@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_add_inputs' mangled-name='tl_op_add_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_add_inputs@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_string' mangled-name='tl_op_set_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_string@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_int' mangled-name='tl_op_set_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_int@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_float' mangled-name='tl_op_set_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_float@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_bool' mangled-name='tl_op_set_bool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_bool@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c894953d'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_dtype' mangled-name='tl_op_set_dtype' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_dtype@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6525f1ef'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_shape' mangled-name='tl_op_set_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_shape@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_tensor' mangled-name='tl_op_set_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_tensor@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_function' mangled-name='tl_op_set_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_function@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='16922690'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_strings' mangled-name='tl_op_set_strings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_strings@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_ints' mangled-name='tl_op_set_ints' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_ints@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_floats' mangled-name='tl_op_set_floats' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_floats@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_bools' mangled-name='tl_op_set_bools' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_bools@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='cfe2266a'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_dtypes' mangled-name='tl_op_set_dtypes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_dtypes@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e64cd5af'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_shapes' mangled-name='tl_op_set_shapes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_shapes@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c09480dd'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_tensors' mangled-name='tl_op_set_tensors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_tensors@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_set_functions' mangled-name='tl_op_set_functions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_functions@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4ae6d82b'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_num_outputs' mangled-name='tl_op_num_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_num_outputs@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='78c01427'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_execute' mangled-name='tl_op_execute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_execute@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='78c01427'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_type' mangled-name='tl_op_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_type@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_op_name' mangled-name='tl_op_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_name@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_op_location' mangled-name='tl_op_location' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_location@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='4aafb922'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_op_is_no_grad' mangled-name='tl_op_is_no_grad' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_is_no_grad@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_op_num_inputs' mangled-name='tl_op_num_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_num_inputs@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_op_input' mangled-name='tl_op_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_input@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_op_num_attrs' mangled-name='tl_op_num_attrs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_num_attrs@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_op_attr_name' mangled-name='tl_op_attr_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_attr_name@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_op_attr' mangled-name='tl_op_attr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_attr@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='57018eb4'/>
    </function-decl>
    <function-decl name='tl_op_find_attr' mangled-name='tl_op_find_attr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_find_attr@@TAPELINE_0'>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='80f4b756'/>
      <return type-id='57018eb4'/>
    </function-decl>
    <function-decl name='tl_attr_get_kind' mangled-name='tl_attr_get_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_get_kind@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <return type-id='e7769ef1'/>
    </function-decl>
    <function-decl name='tl_attr_is_list' mangled-name='tl_attr_is_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_is_list@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_attr_count' mangled-name='tl_attr_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_count@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_attr_string' mangled-name='tl_attr_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_string@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='78c01427'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_int' mangled-name='tl_attr_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_int@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_float' mangled-name='tl_attr_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_float@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_bool' mangled-name='tl_attr_bool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_bool@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_dtype' mangled-name='tl_attr_dtype' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_dtype@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='777832b4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_shape' mangled-name='tl_attr_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_shape@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b0b66290'/>
      <parameter type-id='4aafb922'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_tensor' mangled-name='tl_attr_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_tensor@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_function' mangled-name='tl_attr_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_function@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_copy' mangled-name='tl_attr_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_copy@@TAPELINE_0'>
      <parameter type-id='57018eb4'/>
      <parameter type-id='fbe1b5f5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_attr_release' mangled-name='tl_attr_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_attr_release@@TAPELINE_0'>
      <parameter type-id='104a3f7d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_op_set_attr' mangled-name='tl_op_set_attr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_set_attr@@TAPELINE_0'>
      <parameter type-id='508a9731'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='57018eb4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_op_table_json' mangled-name='tl_op_table_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_table_json@@TAPELINE_0'>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_sgd_new' mangled-name='tl_sgd_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_sgd_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='2a509543'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='5d86a985'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_adam_new' mangled-name='tl_adam_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_adam_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='2a509543'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='5d86a985'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_adamw_new' mangled-name='tl_adamw_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_adamw_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='2a509543'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='5d86a985'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_optimizer_step' mangled-name='tl_optimizer_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_step@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='3b9bf7ad'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_optimizer_learning_rate' mangled-name='tl_optimizer_learning_rate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_learning_rate@@TAPELINE_0'>
      <parameter type-id='e235c34e'/>
      <return type-id='cc73ba68'/>
    </function-decl>
    <function-decl name='tl_optimizer_step_count' mangled-name='tl_optimizer_step_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_step_count@@TAPELINE_0'>
      <parameter type-id='e235c34e'/>
      <return type-id='cc73ba68'/>
    </function-decl>
    <function-decl name='tl_optimizer_num_variables' mangled-name='tl_optimizer_num_variables' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_num_variables@@TAPELINE_0'>
      <parameter type-id='e235c34e'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_optimizer_variable' mangled-name='tl_optimizer_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_variable@@TAPELINE_0'>
      <parameter type-id='e235c34e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cc73ba68'/>
    </function-decl>
    <function-decl name='tl_optimizer_retain' mangled-name='tl_optimizer_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_retain@@TAPELINE_0'>
      <parameter type-id='3b9bf7ad'/>
      <return type-id='3b9bf7ad'/>
    </function-decl>
    <function-decl name='tl_optimizer_release' mangled-name='tl_optimizer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_optimizer_release@@TAPELINE_0'>
      <parameter type-id='3b9bf7ad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_clip_by_global_norm' mangled-name='tl_clip_by_global_norm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_clip_by_global_norm@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_plugin_load' mangled-name='tl_plugin_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_plugin_load@@TAPELINE_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_plugin_init' mangled-name='tl_plugin_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_plugin_init@@TAPELINE_0'>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_backend_register' mangled-name='tl_backend_register' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_backend_register@@TAPELINE_0'>
      <parameter type-id='cc4fe918'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_output_types_add' mangled-name='tl_output_types_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_output_types_add@@TAPELINE_0'>
      <parameter type-id='c9056b21'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_kernel_op' mangled-name='tl_kernel_op' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_kernel_op@@TAPELINE_0'>
      <parameter type-id='fb593605'/>
      <return type-id='0dd47ed4'/>
    </function-decl>
    <function-decl name='tl_kernel_num_inputs' mangled-name='tl_kernel_num_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_kernel_num_inputs@@TAPELINE_0'>
      <parameter type-id='fb593605'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_kernel_input' mangled-name='tl_kernel_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_kernel_input@@TAPELINE_0'>
      <parameter type-id='fb593605'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='271fe59f'/>
    </function-decl>
    <function-decl name='tl_kernel_num_outputs' mangled-name='tl_kernel_num_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_kernel_num_outputs@@TAPELINE_0'>
      <parameter type-id='fb593605'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_kernel_output' mangled-name='tl_kernel_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_kernel_output@@TAPELINE_0'>
      <parameter type-id='fb593605'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='271fe59f'/>
    </function-decl>
    <function-decl name='tl_kernel_parallel_for' mangled-name='tl_kernel_parallel_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_kernel_parallel_for@@TAPELINE_0'>
      <parameter type-id='fb593605'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='1ed1e4cd'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_buffer_data' mangled-name='tl_buffer_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_buffer_data@@TAPELINE_0'>
      <parameter type-id='271fe59f'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='tl_buffer_dtype' mangled-name='tl_buffer_dtype' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_buffer_dtype@@TAPELINE_0'>
      <parameter type-id='271fe59f'/>
      <return type-id='6525f1ef'/>
    </function-decl>
    <function-decl name='tl_buffer_rank' mangled-name='tl_buffer_rank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_buffer_rank@@TAPELINE_0'>
      <parameter type-id='271fe59f'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='tl_buffer_dims' mangled-name='tl_buffer_dims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_buffer_dims@@TAPELINE_0'>
      <parameter type-id='271fe59f'/>
      <return type-id='505bed1a'/>
    </function-decl>
    <function-decl name='tl_buffer_size' mangled-name='tl_buffer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_buffer_size@@TAPELINE_0'>
      <parameter type-id='271fe59f'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tl_op_register' mangled-name='tl_op_register' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_op_register@@TAPELINE_0'>
      <parameter type-id='80cea604'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_new' mangled-name='tl_profile_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_range_begin' mangled-name='tl_profile_range_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_range_begin@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_range_end' mangled-name='tl_profile_range_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_range_end@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_num_events' mangled-name='tl_profile_num_events' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_num_events@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='78c01427'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_get_event' mangled-name='tl_profile_get_event' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_get_event@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='65875f9a'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_table' mangled-name='tl_profile_table' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_table@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_profile_json' mangled-name='tl_profile_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_profile_json@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_with_hook' mangled-name='tl_function_with_hook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_with_hook@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <parameter type-id='2bc6aabf'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_decompose_hook' mangled-name='tl_decompose_hook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_decompose_hook@@TAPELINE_0'>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d6f99f1a'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_decompose' mangled-name='tl_function_decompose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_decompose@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_function_program' mangled-name='tl_function_program' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_function_program@@TAPELINE_0'>
      <parameter type-id='16922690'/>
      <parameter type-id='4212f6ce'/>
      <parameter type-id='4212f6ce'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_new' mangled-name='tl_generator_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='8fa2062b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_split' mangled-name='tl_generator_split' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_split@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='8fa2062b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_over' mangled-name='tl_generator_over' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_over@@TAPELINE_0'>
      <parameter type-id='cc73ba68'/>
      <parameter type-id='8fa2062b'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_retain' mangled-name='tl_generator_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_retain@@TAPELINE_0'>
      <parameter type-id='a9f12823'/>
      <return type-id='a9f12823'/>
    </function-decl>
    <function-decl name='tl_generator_release' mangled-name='tl_generator_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_release@@TAPELINE_0'>
      <parameter type-id='a9f12823'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_generator_seed' mangled-name='tl_generator_seed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_seed@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_state' mangled-name='tl_generator_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_state@@TAPELINE_0'>
      <parameter type-id='a9f12823'/>
      <return type-id='cc73ba68'/>
    </function-decl>
    <function-decl name='tl_generator_uniform' mangled-name='tl_generator_uniform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_uniform@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_normal' mangled-name='tl_generator_normal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_normal@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_integer' mangled-name='tl_generator_integer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_integer@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_permutation' mangled-name='tl_generator_permutation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_permutation@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_generator_dropout' mangled-name='tl_generator_dropout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_generator_dropout@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a9f12823'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scope_new' mangled-name='tl_scope_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scope_new@@TAPELINE_0'>
      <parameter type-id='e135e73e'/>
      <parameter type-id='d93e8a48'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <parameter type-id='7329d516'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_scope_release' mangled-name='tl_scope_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scope_release@@TAPELINE_0'>
      <parameter type-id='3e55dc78'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_scope_run' mangled-name='tl_scope_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_scope_run@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='3e55dc78'/>
      <parameter type-id='7728b8c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_name_scope_new' mangled-name='tl_name_scope_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_name_scope_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_host_call' mangled-name='tl_host_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_host_call@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='49b221df'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e64cd5af'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gradient_registry_new' mangled-name='tl_gradient_registry_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gradient_registry_new@@TAPELINE_0'>
      <parameter type-id='c894953d'/>
      <parameter type-id='b97134dc'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gradient_registry_add' mangled-name='tl_gradient_registry_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gradient_registry_add@@TAPELINE_0'>
      <parameter type-id='1ba5711e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='534d384e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gradient_registry_add_not_differentiable' mangled-name='tl_gradient_registry_add_not_differentiable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gradient_registry_add_not_differentiable@@TAPELINE_0'>
      <parameter type-id='1ba5711e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_gradient_registry_release' mangled-name='tl_gradient_registry_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_gradient_registry_release@@TAPELINE_0'>
      <parameter type-id='1ba5711e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_tape_new' mangled-name='tl_tape_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tape_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='0a6c5052'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tape_watch' mangled-name='tl_tape_watch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tape_watch@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tape_record' mangled-name='tl_tape_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tape_record@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='508a9731'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='534d384e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tape_gradient' mangled-name='tl_tape_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tape_gradient@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_custom_gradient' mangled-name='tl_custom_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_custom_gradient@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='534d384e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_check_gradient' mangled-name='tl_check_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_check_gradient@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='f055281f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_dtype_name' mangled-name='tl_dtype_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dtype_name@@TAPELINE_0'>
      <parameter type-id='6525f1ef'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tl_dtype_size' mangled-name='tl_dtype_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dtype_size@@TAPELINE_0'>
      <parameter type-id='6525f1ef'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_dtype_promote' mangled-name='tl_dtype_promote' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dtype_promote@@TAPELINE_0'>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='777832b4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_dtype_for_scalar' mangled-name='tl_dtype_for_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_dtype_for_scalar@@TAPELINE_0'>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='777832b4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_default_float' mangled-name='tl_default_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_default_float@@TAPELINE_0'>
      <return type-id='6525f1ef'/>
    </function-decl>
    <function-decl name='tl_set_default_float' mangled-name='tl_set_default_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_set_default_float@@TAPELINE_0'>
      <parameter type-id='6525f1ef'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_new' mangled-name='tl_tensor_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_wrap' mangled-name='tl_tensor_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_wrap@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='6525f1ef'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_retain' mangled-name='tl_tensor_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_retain@@TAPELINE_0'>
      <parameter type-id='16acaf2f'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_tensor_release' mangled-name='tl_tensor_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_release@@TAPELINE_0'>
      <parameter type-id='16acaf2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_tensor_dtype' mangled-name='tl_tensor_dtype' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_dtype@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='6525f1ef'/>
    </function-decl>
    <function-decl name='tl_tensor_rank' mangled-name='tl_tensor_rank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_rank@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='tl_tensor_dims' mangled-name='tl_tensor_dims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_dims@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='505bed1a'/>
    </function-decl>
    <function-decl name='tl_tensor_size' mangled-name='tl_tensor_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_size@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tl_tensor_id' mangled-name='tl_tensor_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_id@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='tl_tensor_is_concrete' mangled-name='tl_tensor_is_concrete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_is_concrete@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_tensor_read' mangled-name='tl_tensor_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_read@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_item' mangled-name='tl_tensor_item' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_item@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <parameter type-id='7408d286'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_tensor_data' mangled-name='tl_tensor_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_data@@TAPELINE_0'>
      <parameter type-id='5d2ed2a6'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='b0b66290'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_cache_new' mangled-name='tl_trace_cache_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_new@@TAPELINE_0'>
      <parameter type-id='d8d00270'/>
      <parameter type-id='2be1986a'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_cache_retain' mangled-name='tl_trace_cache_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_retain@@TAPELINE_0'>
      <parameter type-id='50ab7004'/>
      <return type-id='50ab7004'/>
    </function-decl>
    <function-decl name='tl_trace_cache_release' mangled-name='tl_trace_cache_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_release@@TAPELINE_0'>
      <parameter type-id='50ab7004'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_trace_cache_trace_count' mangled-name='tl_trace_cache_trace_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_trace_count@@TAPELINE_0'>
      <parameter type-id='0248ad1b'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tl_trace_cache_size' mangled-name='tl_trace_cache_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_size@@TAPELINE_0'>
      <parameter type-id='0248ad1b'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tl_trace_cache_explain' mangled-name='tl_trace_cache_explain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_explain@@TAPELINE_0'>
      <parameter type-id='0248ad1b'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_cache_take_warning' mangled-name='tl_trace_cache_take_warning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_take_warning@@TAPELINE_0'>
      <parameter type-id='50ab7004'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_identity_new' mangled-name='tl_identity_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_identity_new@@TAPELINE_0'>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='tl_trace_cache_forget' mangled-name='tl_trace_cache_forget' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_forget@@TAPELINE_0'>
      <parameter type-id='50ab7004'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_new' mangled-name='tl_trace_call_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_new@@TAPELINE_0'>
      <parameter type-id='4db96028'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_clear' mangled-name='tl_trace_call_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_clear@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_trace_call_release' mangled-name='tl_trace_call_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_release@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_tensor' mangled-name='tl_trace_call_add_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_tensor@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_bool' mangled-name='tl_trace_call_add_bool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_bool@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='c894953d'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_int' mangled-name='tl_trace_call_add_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_int@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='9da381c4'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_float' mangled-name='tl_trace_call_add_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_float@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_string' mangled-name='tl_trace_call_add_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_string@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_identity' mangled-name='tl_trace_call_add_identity' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_identity@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_group' mangled-name='tl_trace_call_add_group' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_group@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='149c6638'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_add_name' mangled-name='tl_trace_call_add_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_add_name@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_cache_call' mangled-name='tl_trace_cache_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_call@@TAPELINE_0'>
      <parameter type-id='50ab7004'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='2d27d812'/>
      <parameter type-id='c8930726'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_branch' mangled-name='tl_trace_branch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_branch@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_break' mangled-name='tl_trace_break' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_break@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_context_is_recording' mangled-name='tl_context_is_recording' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_context_is_recording@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_trace_cache_skips_call' mangled-name='tl_trace_cache_skips_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_cache_skips_call@@TAPELINE_0'>
      <parameter type-id='50ab7004'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_trace_call_begin' mangled-name='tl_trace_call_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_begin@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='50ab7004'/>
      <parameter type-id='156a1061'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_next' mangled-name='tl_trace_call_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_next@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='63e171df'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_trace_call_capture' mangled-name='tl_trace_call_capture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_capture@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_run' mangled-name='tl_trace_call_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_run@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_record' mangled-name='tl_trace_call_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_record@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_trace_call_finish' mangled-name='tl_trace_call_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_trace_call_finish@@TAPELINE_0'>
      <parameter type-id='2d27d812'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_jvp_new' mangled-name='tl_jvp_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_jvp_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_jvp_watch' mangled-name='tl_jvp_watch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_jvp_watch@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_jvp_tangent' mangled-name='tl_jvp_tangent' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_jvp_tangent@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_vmap_new' mangled-name='tl_vmap_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_vmap_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='00f7a611'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_vmap_batch' mangled-name='tl_vmap_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_vmap_batch@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_vmap_unbatch' mangled-name='tl_vmap_unbatch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_vmap_unbatch@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_vmap_is_batched' mangled-name='tl_vmap_is_batched' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_vmap_is_batched@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='5d2ed2a6'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tl_tape_jacobian' mangled-name='tl_tape_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tape_jacobian@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_hessian' mangled-name='tl_hessian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_hessian@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='f055281f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_hessian_vector_product' mangled-name='tl_hessian_vector_product' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_hessian_vector_product@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='f055281f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_variable_new' mangled-name='tl_variable_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_variable_new@@TAPELINE_0'>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='1c2e35e6'/>
      <return type-id='4368cc26'/>
    </function-decl>
    <function-decl name='tl_variable_retain' mangled-name='tl_variable_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_variable_retain@@TAPELINE_0'>
      <parameter type-id='cc73ba68'/>
      <return type-id='cc73ba68'/>
    </function-decl>
    <function-decl name='tl_variable_release' mangled-name='tl_variable_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_variable_release@@TAPELINE_0'>
      <parameter type-id='cc73ba68'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tl_variable_handle' mangled-name='tl_variable_handle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_variable_handle@@TAPELINE_0'>
      <parameter type-id='cc73ba68'/>
      <return type-id='16acaf2f'/>
    </function-decl>
    <function-decl name='tl_tensor_variable' mangled-name='tl_tensor_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tl_tensor_variable@@TAPELINE_0'>
      <parameter type-id='16acaf2f'/>
      <return type-id='cc73ba68'/>
    </function-decl>
    <var-decl name='tl_constant_TL_BACKEND_INTERFACE_VERSION' type-id='4df9d64a' mangled-name='tl_constant_TL_BACKEND_INTERFACE_VERSION' visibility='default' elf-symbol-id='tl_constant_TL_BACKEND_INTERFACE_VERSION@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OK' type-id='49f79167' mangled-name='tl_constant_TL_OK' visibility='default' elf-symbol-id='tl_constant_TL_OK@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_CANCELLED' type-id='4df9d64a' mangled-name='tl_constant_TL_CANCELLED' visibility='default' elf-symbol-id='tl_constant_TL_CANCELLED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UNKNOWN' type-id='8e0573fd' mangled-name='tl_constant_TL_UNKNOWN' visibility='default' elf-symbol-id='tl_constant_TL_UNKNOWN@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_INVALID_ARGUMENT' type-id='4a08da88' mangled-name='tl_constant_TL_INVALID_ARGUMENT' visibility='default' elf-symbol-id='tl_constant_TL_INVALID_ARGUMENT@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_DEADLINE_EXCEEDED' type-id='4a008bc3' mangled-name='tl_constant_TL_DEADLINE_EXCEEDED' visibility='default' elf-symbol-id='tl_constant_TL_DEADLINE_EXCEEDED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_NOT_FOUND' type-id='4e02d0a6' mangled-name='tl_constant_TL_NOT_FOUND' visibility='default' elf-symbol-id='tl_constant_TL_NOT_FOUND@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ALREADY_EXISTS' type-id='8e100159' mangled-name='tl_constant_TL_ALREADY_EXISTS' visibility='default' elf-symbol-id='tl_constant_TL_ALREADY_EXISTS@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_PERMISSION_DENIED' type-id='4a11d4e4' mangled-name='tl_constant_TL_PERMISSION_DENIED' visibility='default' elf-symbol-id='tl_constant_TL_PERMISSION_DENIED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_RESOURCE_EXHAUSTED' type-id='f0110942' mangled-name='tl_constant_TL_RESOURCE_EXHAUSTED' visibility='default' elf-symbol-id='tl_constant_TL_RESOURCE_EXHAUSTED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_FAILED_PRECONDITION' type-id='ac0e5f9f' mangled-name='tl_constant_TL_FAILED_PRECONDITION' visibility='default' elf-symbol-id='tl_constant_TL_FAILED_PRECONDITION@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ABORTED' type-id='ac151b64' mangled-name='tl_constant_TL_ABORTED' visibility='default' elf-symbol-id='tl_constant_TL_ABORTED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OUT_OF_RANGE' type-id='f01347d9' mangled-name='tl_constant_TL_OUT_OF_RANGE' visibility='default' elf-symbol-id='tl_constant_TL_OUT_OF_RANGE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UNIMPLEMENTED' type-id='f01a039e' mangled-name='tl_constant_TL_UNIMPLEMENTED' visibility='default' elf-symbol-id='tl_constant_TL_UNIMPLEMENTED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_INTERNAL' type-id='ec17bebb' mangled-name='tl_constant_TL_INTERNAL' visibility='default' elf-symbol-id='tl_constant_TL_INTERNAL@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UNAVAILABLE' type-id='ac1fa8c0' mangled-name='tl_constant_TL_UNAVAILABLE' visibility='default' elf-symbol-id='tl_constant_TL_UNAVAILABLE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_DATA_LOSS' type-id='b01d7075' mangled-name='tl_constant_TL_DATA_LOSS' visibility='default' elf-symbol-id='tl_constant_TL_DATA_LOSS@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UNAUTHENTICATED' type-id='affd1cca' mangled-name='tl_constant_TL_UNAUTHENTICATED' visibility='default' elf-symbol-id='tl_constant_TL_UNAUTHENTICATED@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_NONE' type-id='49f79167' mangled-name='tl_constant_TL_ATTR_NONE' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_NONE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_STRING' type-id='4df9d64a' mangled-name='tl_constant_TL_ATTR_STRING' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_STRING@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_INT' type-id='8e0573fd' mangled-name='tl_constant_TL_ATTR_INT' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_INT@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_FLOAT' type-id='4a08da88' mangled-name='tl_constant_TL_ATTR_FLOAT' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_FLOAT@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_BOOL' type-id='4a008bc3' mangled-name='tl_constant_TL_ATTR_BOOL' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_BOOL@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_DTYPE' type-id='4e02d0a6' mangled-name='tl_constant_TL_ATTR_DTYPE' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_DTYPE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_SHAPE' type-id='8e100159' mangled-name='tl_constant_TL_ATTR_SHAPE' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_SHAPE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_TENSOR' type-id='4a11d4e4' mangled-name='tl_constant_TL_ATTR_TENSOR' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_TENSOR@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_FUNCTION' type-id='f0110942' mangled-name='tl_constant_TL_ATTR_FUNCTION' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_FUNCTION@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_ATTR_OPAQUE' type-id='ac0e5f9f' mangled-name='tl_constant_TL_ATTR_OPAQUE' visibility='default' elf-symbol-id='tl_constant_TL_ATTR_OPAQUE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_ELEMENTWISE' type-id='4df9d64a' mangled-name='tl_constant_TL_OP_ELEMENTWISE' visibility='default' elf-symbol-id='tl_constant_TL_OP_ELEMENTWISE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_LINEAR' type-id='8e0573fd' mangled-name='tl_constant_TL_OP_LINEAR' visibility='default' elf-symbol-id='tl_constant_TL_OP_LINEAR@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_BILINEAR' type-id='4a008bc3' mangled-name='tl_constant_TL_OP_BILINEAR' visibility='default' elf-symbol-id='tl_constant_TL_OP_BILINEAR@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_CAN_FAIL' type-id='f0110942' mangled-name='tl_constant_TL_OP_CAN_FAIL' visibility='default' elf-symbol-id='tl_constant_TL_OP_CAN_FAIL@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_EXTERNAL' type-id='affd1cca' mangled-name='tl_constant_TL_OP_EXTERNAL' visibility='default' elf-symbol-id='tl_constant_TL_OP_EXTERNAL@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_NOT_DIFFERENTIABLE' type-id='12eb69a8' mangled-name='tl_constant_TL_OP_NOT_DIFFERENTIABLE' visibility='default' elf-symbol-id='tl_constant_TL_OP_NOT_DIFFERENTIABLE@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_OP_INTERFACE_VERSION' type-id='4df9d64a' mangled-name='tl_constant_TL_OP_INTERFACE_VERSION' visibility='default' elf-symbol-id='tl_constant_TL_OP_INTERFACE_VERSION@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_BOOL' type-id='4df9d64a' mangled-name='tl_constant_TL_BOOL' visibility='default' elf-symbol-id='tl_constant_TL_BOOL@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_INT8' type-id='8e0573fd' mangled-name='tl_constant_TL_INT8' visibility='default' elf-symbol-id='tl_constant_TL_INT8@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_INT16' type-id='4a08da88' mangled-name='tl_constant_TL_INT16' visibility='default' elf-symbol-id='tl_constant_TL_INT16@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_INT32' type-id='4a008bc3' mangled-name='tl_constant_TL_INT32' visibility='default' elf-symbol-id='tl_constant_TL_INT32@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_INT64' type-id='4e02d0a6' mangled-name='tl_constant_TL_INT64' visibility='default' elf-symbol-id='tl_constant_TL_INT64@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UINT8' type-id='8e100159' mangled-name='tl_constant_TL_UINT8' visibility='default' elf-symbol-id='tl_constant_TL_UINT8@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UINT16' type-id='4a11d4e4' mangled-name='tl_constant_TL_UINT16' visibility='default' elf-symbol-id='tl_constant_TL_UINT16@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UINT32' type-id='f0110942' mangled-name='tl_constant_TL_UINT32' visibility='default' elf-symbol-id='tl_constant_TL_UINT32@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UINT64' type-id='ac0e5f9f' mangled-name='tl_constant_TL_UINT64' visibility='default' elf-symbol-id='tl_constant_TL_UINT64@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_FLOAT16' type-id='ac151b64' mangled-name='tl_constant_TL_FLOAT16' visibility='default' elf-symbol-id='tl_constant_TL_FLOAT16@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_BFLOAT16' type-id='f01347d9' mangled-name='tl_constant_TL_BFLOAT16' visibility='default' elf-symbol-id='tl_constant_TL_BFLOAT16@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_FLOAT32' type-id='f01a039e' mangled-name='tl_constant_TL_FLOAT32' visibility='default' elf-symbol-id='tl_constant_TL_FLOAT32@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_FLOAT64' type-id='ec17bebb' mangled-name='tl_constant_TL_FLOAT64' visibility='default' elf-symbol-id='tl_constant_TL_FLOAT64@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_MAX_RANK' type-id='affd1cca' mangled-name='tl_constant_TL_MAX_RANK' visibility='default' elf-symbol-id='tl_constant_TL_MAX_RANK@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UNKNOWN_DIM' type-id='89feb1ec' mangled-name='tl_constant_TL_UNKNOWN_DIM' visibility='default' elf-symbol-id='tl_constant_TL_UNKNOWN_DIM@@TAPELINE_0'/>
    <var-decl name='tl_constant_TL_UNKNOWN_RANK' type-id='89feb1ec' mangled-name='tl_constant_TL_UNKNOWN_RANK' visibility='default' elf-symbol-id='tl_constant_TL_UNKNOWN_RANK@@TAPELINE_0'/>
    <function-type size-in-bits='64' id='a334b94b'>
      <parameter type-id='0dd47ed4'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='068d9836'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='33b4c7e9'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6525f1ef'/>
      <return type-id='a9f9e1b2'/>
    </function-type>
    <function-type size-in-bits='64' id='d0646290'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4aafb922'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='7859a621'>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='9da381c4'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='3a260c68'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='63e171df'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='c9fa46e0'>
      <parameter type-id='296be934'/>
      <parameter type-id='9465a523'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='c2e86a5a'>
      <parameter type-id='786e6695'/>
      <parameter type-id='4d7ac66e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='378da6ca'>
      <parameter type-id='156a1061'/>
      <parameter type-id='a2a0d0e8'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e64cd5af'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='ab2563cc'>
      <parameter type-id='156a1061'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='11db5c42'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='ca20a466'>
      <parameter type-id='16922690'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='a521273c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='16acaf2f'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='24eddb36'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='85343e5b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='fb593605'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='9b1a2aa6'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='c9056b21'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='43989ee1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='07b42352'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='ad5e4076'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='0dd47ed4'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='3a3a5dd8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='ff4f1616'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='b68ab1af'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='b6d784df'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='bbe429df'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='2e428aa3'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='0424010b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='156a1061'/>
      <parameter type-id='16acaf2f'/>
      <parameter type-id='b6d784df'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='9a69ad47'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='16922690'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='96c825e8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e77b13a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='bbe3a5ce'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='dec2398e'/>
      <parameter type-id='4212f6ce'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='bb0cef8b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='dec2398e'/>
      <parameter type-id='666c74a5'/>
      <return type-id='4368cc26'/>
    </function-type>
    <function-type size-in-bits='64' id='ee076206'>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='708c776f'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='1ed1e4cd'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2922fb19'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
