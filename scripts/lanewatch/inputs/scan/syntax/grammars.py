"""The kinds of node that matter in each tree-sitter grammar."""

from dataclasses import dataclass, fields, replace
from functools import cached_property


@dataclass(frozen=True)
class Grammar:
    """Each field lists kinds, separated by spaces."""

    literals: str
    assignments: str  # name = value
    pairs: str  # name: value
    calls: str
    functions: str
    types: str = ""
    members: str = ""  # of an enum
    decorators: str = ""
    others: str = ""
    returns_last_value: bool = False

    @cached_property
    def kinds(self) -> list[str]:
        lists = (getattr(self, field.name) for field in fields(self) if field.type is str)
        return sorted({"ERROR", *" ".join(lists).split()})


_JAVASCRIPT = Grammar(
    literals="string template_string",
    assignments="variable_declarator assignment_expression augmented_assignment_expression "
    "assignment_pattern object_assignment_pattern field_definition jsx_attribute",
    pairs="pair",
    calls="call_expression new_expression",
    functions="function_declaration function_expression generator_function_declaration "
    "method_definition arrow_function",
    types="class_declaration",
    decorators="decorator",
)
_TYPESCRIPT = replace(
    _JAVASCRIPT,
    assignments="variable_declarator assignment_expression augmented_assignment_expression "
    "assignment_pattern object_assignment_pattern public_field_definition required_parameter "
    "optional_parameter",
    types="class_declaration abstract_class_declaration enum_declaration internal_module",
    members="enum_assignment enum_body",
)

GRAMMARS = {
    "javascript": _JAVASCRIPT,
    "typescript": _TYPESCRIPT,
    "tsx": replace(_TYPESCRIPT, assignments=f"{_TYPESCRIPT.assignments} jsx_attribute"),
    "python": Grammar(
        literals="string",
        assignments="assignment named_expression keyword_argument default_parameter "
        "typed_default_parameter",
        pairs="pair",
        calls="call",
        functions="function_definition lambda",
        types="class_definition",
        decorators="decorator",
    ),
    "rust": Grammar(
        literals="string_literal raw_string_literal",
        assignments="let_declaration const_item static_item assignment_expression",
        pairs="field_initializer tuple_expression",
        calls="call_expression",
        functions="function_item closure_expression",
        types="struct_item enum_item impl_item mod_item",
        members="enum_variant",
        decorators="attribute_item",
        others="inner_attribute_item macro_invocation macro_rule",
        returns_last_value=True,
    ),
    "go": Grammar(
        literals="interpreted_string_literal raw_string_literal",
        assignments="short_var_declaration assignment_statement var_spec const_spec",
        pairs="keyed_element",
        calls="call_expression",
        functions="function_declaration method_declaration func_literal",
        types="type_spec",
    ),
    "java": Grammar(
        literals="string_literal",
        assignments="variable_declarator assignment_expression element_value_pair",
        pairs="",
        calls="method_invocation object_creation_expression",
        functions="method_declaration lambda_expression",
        types="class_declaration enum_declaration interface_declaration record_declaration",
        members="enum_constant",
        decorators="annotation marker_annotation",
    ),
    "kotlin": Grammar(
        literals="string_literal",
        assignments="property_declaration assignment value_argument class_parameter "
        "function_value_parameters",
        pairs="infix_expression",
        calls="call_expression",
        functions="function_declaration anonymous_function getter",
        types="class_declaration object_declaration",
        members="enum_entry",
        decorators="annotation",
    ),
    "csharp": Grammar(
        literals="string_literal verbatim_string_literal raw_string_literal "
        "interpolated_string_expression",
        assignments="variable_declarator assignment_expression property_declaration parameter "
        "attribute_argument anonymous_object_creation_expression",
        pairs="argument initializer_expression",
        calls="invocation_expression object_creation_expression",
        functions="method_declaration local_function_statement property_declaration "
        "lambda_expression",
        types="class_declaration enum_declaration record_declaration struct_declaration",
        members="enum_member_declaration",
        decorators="attribute",
    ),
    "ruby": Grammar(
        literals="string simple_symbol delimited_symbol bare_string bare_symbol",
        assignments="assignment operator_assignment optional_parameter",
        pairs="pair keyword_parameter",
        calls="call",
        functions="method singleton_method lambda",
        types="class module",
        others="subshell",
        returns_last_value=True,
    ),
    "swift": Grammar(
        literals="line_string_literal raw_string_literal multi_line_string_literal",
        assignments="property_declaration assignment function_declaration init_declaration",
        pairs="value_argument dictionary_literal",
        calls="call_expression",
        functions="function_declaration computed_property lambda_literal",
        types="class_declaration",
        members="enum_entry",
        returns_last_value=True,
    ),
    "bash": Grammar(
        literals="string raw_string word",
        assignments="variable_assignment",
        pairs="",
        calls="command",
        functions="function_definition",
        others="declaration_command expansion",
    ),
}
