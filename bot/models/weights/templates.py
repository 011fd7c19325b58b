"""Plain chat templates, for models whose own would add to the system prompt or turn thinking on."""

# Its own puts today's date and a knowledge cut-off before the system prompt.
SMOLLM3 = (
    "{% set opening = '<|im_start|>assistant\\n<think>\\n\\n</think>\\n' %}"
    "{% for message in messages %}"
    "{{ opening if message.role == 'assistant' else '<|im_start|>' + message.role + '\\n' }}"
    "{{ message.content + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ opening }}{% endif %}"
)
# Its own mentions thinking, so llama.cpp would put think tags before a reply that has been begun.
GRANITE = (
    "{% for message in messages %}"
    "{{ '<|start_of_role|>' + message.role + '<|end_of_role|>' + message.content + '<|end_of_text|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|start_of_role|>assistant<|end_of_role|>' }}{% endif %}"
)


def template_for(filename: str) -> str:
    """For a publisher's GGUF file. Empty leaves it its own."""
    by_name = {"granite-3.3": GRANITE, "smollm3": SMOLLM3}
    return next((template for name, template in by_name.items() if filename.lower().startswith(name)), "")
