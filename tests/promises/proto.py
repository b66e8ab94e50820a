"""A .proto's methods, fields and enum values. Names count too, since code and JSON use them."""

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field


def describe(file):
    """`file` is a `FileDescriptorProto`."""
    found = {}
    for service in file.service:
        for method in service.method:
            found[f"{file.package}.{service.name}/{method.name}"] = {
                "request": "stream " * method.client_streaming + method.input_type,
                "response": "stream " * method.server_streaming + method.output_type,
            }
    return found | dict(_types(file.package, file.message_type, file.enum_type))


def _types(scope, messages, enums):
    for enum in enums:
        for value in enum.value:
            yield f"{scope}.{enum.name}.{value.name}", {"number": value.number}
    for message in messages:
        name = f"{scope}.{message.name}"
        yield name, {"is": "message"}
        for field in message.field:
            traits = {"number": field.number, "type": _type(message, field)}
            yield f"{name}.{field.name}", traits | {"json": field.json_name}
        yield from _types(name, message.nested_type, message.enum_type)


def _type(message, field):
    plain = field.type_name or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if field.label == Field.LABEL_REPEATED:
        return f"repeated {plain}"
    if field.proto3_optional:
        return f"optional {plain}"
    if field.HasField("oneof_index"):
        return f"{plain}, one of {message.oneof_decl[field.oneof_index].name}"
    return plain
