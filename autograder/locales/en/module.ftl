module-not_a_module = Your class has to inherit from `nn.Module`.
module-no_return = `forward` returns nothing. Hand the result back with `return`.
module-not_a_tensor = `forward` has to return a tensor. Did you name a layer without calling it on the input?
module-output_shape = The output has the wrong shape. It needs one row for each sample and one column for each output: take the sizes from the constructor's arguments, and squeeze no axis away.
module-layer_in_forward = The same input gives a different output each time. A layer that is built inside `forward` gets new random weights at every call, so it can never learn.
module-depends_on_mode = Your model behaves differently in training and in evaluation mode, as it does with dropout or batch normalisation. The task asks for neither.
module-not_registered = Some of your weights are missing from `model.parameters()`, so no optimiser would train them. PyTorch finds layers and `nn.Parameter` objects that are attributes of the module, but no plain tensors and nothing in a plain list.
module-frozen = Some of your parameters have `requires_grad=False`, so they cannot be trained.
module-no_gradient = The outputs are right, but no gradient flows back to the parameters, so the model cannot be trained. Look for `detach`, `.data`, `no_grad` or a detour through NumPy in `forward`.
module-batch_of_one = For a batch of one sample the output loses an axis. A bare `squeeze()` removes every axis of length 1.
module-mixes_rows = A sample's output depends on the other samples in the batch. Each row has to be mapped by itself.
module-no_bias = Your model has no trainable bias: whatever it learns, its score at $x = 0$ stays 0. A bias of your own must be an `nn.Parameter`, and be added in `forward`.
module-shared_bias = All outputs share one bias. Each output needs its own.
module-shared_weights = Two models of your class share their weights, so training one changes the other. Create the layers and parameters afresh in `__init__`.
module-hidden_layer = Your model has a hidden layer. The task asks for a single affine map.
module-softmax_output = Your outputs sum to 1 in each row, as softmax's do. Here each output stands for itself, whatever the others are.
module-rounded_output = Your model returns only 0 and 1. Rounding loses the probabilities and leaves no gradient to learn from.
module-no_activation = Your model returns the raw scores of the affine map. The activation after it is missing.
module-extra_activation = Your model applies an activation to its output. This one should return the affine map's result as it is.
module-activation_twice = Your model applies the activation twice, which squeezes its outputs into a narrow range.
module-other_activation = The affine map is right, but it is followed by another activation than the task names.
module-activation_first = You apply the activation to the input, before the affine map. The order is the other way round.
module-parameter_count = Your model has another number of trainable parameters than the task describes. Check each layer's sizes and bias, and that every layer is an attribute of the module.
module-unknown_layout = Your model has the right number of parameters, but stores them in a way that the grader cannot compare. The course staff will look at it. With one matrix and one bias for each layer, it is graded at once.
module-other-outputs = Given the same weights as the network that the task describes, your model computes other outputs. Go through `forward` step by step: the order of layers and activations, and where each bias is added.
module-output_count = `forward` returns another number of tensors than the task asks for.
module-other-shape = The output has the wrong shape. Follow the shapes through your operations below.
module-dropout_in_evaluation = Your dropout stays on in evaluation mode. `F.dropout` needs `training=self.training`, and an `nn.Dropout` follows the mode only if it is an attribute of the module.
module-no_dropout = Your model is right in evaluation mode, but drops nothing in training mode. Is the dropout applied, and its result used?
module-other_dropout = Your model is right in evaluation mode, but its dropout is not the task's. Check its place, its probability, what it drops, and the factor on what it keeps.
module-same_mask = Your dropout drops the same entries at every call. Do not set a seed inside `forward`.
module-evaluation_mode = Your model is right in training mode, but not in evaluation mode after it. Check what depends on the mode, such as the running statistics of batch normalisation.
module-other_gradients = Under the grader's weights your outputs are right, but the gradients are not. Is one layer used in place of another, or a part of the computation detached?
module-unknown_randomness = Your model draws random numbers in a way that the grader cannot compare. The course staff will look at it. With PyTorch's dropout or `torch.rand`, it is graded at once.
module-operations = Your `forward` carries out these operations, each with the shape of its result: { $steps }
module-values = Under the grader's weights, in { $mode ->
        [training] training
       *[other] evaluation
    } mode, one entry of your output is { $actual } where it should be { $expected }.
