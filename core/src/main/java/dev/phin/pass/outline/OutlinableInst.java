package dev.phin.pass.outline;

import dev.phin.ir.Inst;
import dev.phin.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that may move to a helper.
 *
 * @param self the receiver for an instance helper, or null where a static one is safe
 * @param isCold whether it runs once, or only on the way to a {@code throw}
 */
record OutlinableInst(Inst inst, @Nullable Value self, boolean isCold) {}
