package dev.phin.codegen.mir;

import dev.phin.ir.Type;
import java.util.List;

/**
 * A stack map frame, with one item for a long or a double. An item is a {@link Type}, where void stands for an unusable
 * slot, or the instruction that allocated an uninitialized object.
 */
public record StackMapFrame(List<Object> locals, List<Object> stack) {}
