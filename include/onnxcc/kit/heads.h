/* What the attention operators share. Tensors with heads are [batch, heads, tokens, width]. */
#ifndef ONNXCC_KIT_HEADS_H
#define ONNXCC_KIT_HEADS_H

#include <onnxcc/plugin.h>

/* From [batch, tokens, heads * width]; `attribute` names the count in a refusal. And back. */
occ_value *split_heads(occ_node *node, occ_value *x, const char *attribute, occ_expr *heads);
occ_value *joined_heads(occ_node *node, occ_value *x);
/* Checks that the three agree, and that each key head serves as many query heads. */
void check_attention(occ_node *node, occ_value *q, occ_value *k, occ_value *v);

/* The attribute `scale`, or else 1 / sqrt(width), in the type of `q`. */
occ_expr *attention_scale(occ_node *node, const occ_value *q, bool is_stated);
/* The attribute `softmax_precision`, or else `otherwise`. */
occ_type softmax_precision(occ_node *node, occ_type otherwise);

/* `x` after `past` along axis 2; just `x` if that is NULL. */
occ_value *after_past(occ_node *node, occ_value *past, occ_value *x);

#endif
