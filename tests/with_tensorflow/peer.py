"""TensorFlow, as the judge of the files that we write and read."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import tensorflow as tf
from google.protobuf import text_format
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2


def run(contents, inputs, *, as_text=False):
    """Imports a GraphDef, feeds its placeholders in order, and gives output_0, output_1, ..."""
    message = tf.compat.v1.GraphDef()
    text_format.Parse(contents, message) if as_text else message.ParseFromString(contents)
    with tf.Graph().as_default() as graph:
        tf.graph_util.import_graph_def(message, name="")
    fed = [f"{node.name}:0" for node in message.node if node.op == "Placeholder"]
    count = sum(node.op == "Identity" for node in message.node)
    with tf.compat.v1.Session(graph=graph) as session:
        fetched = [f"output_{i}:0" for i in range(count)]
        return session.run(fetched, dict(zip(fed, inputs, strict=True)))


def freeze(function, *specs, lower_control_flow=False):
    """The frozen function, and its GraphDef."""
    concrete = tf.function(function).get_concrete_function(*specs)
    frozen = convert_variables_to_constants_v2(concrete, lower_control_flow=lower_control_flow)
    return frozen, frozen.graph.as_graph_def()
