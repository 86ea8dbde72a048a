/* The way through the compiler, from a model's file to a program that is ready to be written. */
#ifndef ONNXCC_COMPILE_H
#define ONNXCC_COMPILE_H

#include "plan/plan.h"
#include "registry/registry.h"

planned_model plan_model(registry *plugins, const compile_options *options);

#endif
