package dev.phin.transform;

import dev.phin.ir.Block;
import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Descriptors;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes instructions at one place, in order. They get the line of the code around them. */
public final class Builder {
    private final Block block;
    private final @Nullable Inst next;
    private final int line;

    private Builder(Block block, @Nullable Inst next, int line) {
        this.block = block;
        this.next = next;
        this.line = line;
    }

    /** Writes ahead of an instruction. What is written there throws past the method's handlers. */
    public static Builder before(Inst inst) {
        Block block = inst.block();
        // Catch edges belong to the last instruction ahead of the jump, so nothing may come between the two.
        boolean isAfterThrower = inst.op() == Op.GOTO && !block.catches().isEmpty();
        return new Builder(isAfterThrower ? block.splitBefore(inst) : block, inst, inst.line());
    }

    /** Writes where a block starts, which in a handler is after the exception is caught. */
    public static Builder atStartOf(Block block) {
        Inst first = Objects.requireNonNull(block.first());
        return before(block.isLanding() ? Objects.requireNonNull(first.next()) : first);
    }

    /** Writes on a block that has no terminator yet. */
    public static Builder atEndOf(Block block) {
        return new Builder(block, null, Inst.NO_LINE);
    }

    /** Any instruction, for which no other method here is made. */
    public Inst emit(Op op, Type type, @Nullable Payload payload, Value... operands) {
        Inst inst = new Inst(op, type, payload, operands).atLine(line);
        if (next == null) {
            block.append(inst);
        } else {
            inst.moveBefore(next);
        }
        return inst;
    }

    /** An op such as {@code ADD} or {@code NEG}, whose result has the type of its first operand. */
    public Inst arithmetic(Op op, Value... operands) {
        return emit(op, operands[0].type(), null, operands);
    }

    public Inst getStatic(Member field) {
        return emit(Op.GET_STATIC, Type.of(field.descriptor()), field);
    }

    public void putStatic(Member field, Value value) {
        emit(Op.PUT_STATIC, Type.VOID, field, value);
    }

    public Inst getField(Member field, Value object) {
        return emit(Op.GET_FIELD, Type.of(field.descriptor()), field, object);
    }

    public void putField(Member field, Value object, Value value) {
        emit(Op.PUT_FIELD, Type.VOID, field, object, value);
    }

    public Inst callStatic(Member method, Value... arguments) {
        return emit(Op.INVOKE_STATIC, Descriptors.result(method.descriptor()), method, arguments);
    }

    /** A virtual call. The receiver comes first. */
    public Inst call(Member method, Value... operands) {
        return emit(
                method.onInterface() ? Op.INVOKE_INTERFACE : Op.INVOKE_VIRTUAL,
                Descriptors.result(method.descriptor()),
                method,
                operands);
    }

    /** Allocates an object and calls its constructor. */
    public Inst construct(Member constructor, Value... arguments) {
        Inst blank = emit(Op.NEW, Type.uninitialized(constructor.owner()), new Constant.ClassName(constructor.owner()));
        Value[] operands = Stream.concat(Stream.of(blank), Stream.of(arguments)).toArray(Value[]::new);
        return emit(Op.INIT, Type.reference(constructor.owner()), constructor, operands);
    }

    /**
     * Has code run only if a condition holds. This builder goes on after that code.
     *
     * @return the builder for that code
     */
    public Builder when(Condition condition, Value left, Value right) {
        Inst rest = Objects.requireNonNull(next, "only code ahead of an instruction can be made conditional");
        Block head = rest.block();
        Block tail = head.splitBefore(rest);
        Block body = head.function().addBlockAfter(head);
        body.jump(tail);
        head.removeTerminator();
        new Builder(head, null, line).branch(condition, left, right, body, tail);
        return new Builder(body, body.terminator(), line);
    }

    /** Ends the block with a choice between two that have no parameters. */
    public void branch(Condition condition, Value left, Value right, Block ifTrue, Block ifFalse) {
        emit(Op.IF, Type.VOID, condition, left, right);
        block.addEdge(ifTrue);
        block.addEdge(ifFalse);
    }

    /** Ends the block with a return of one value or none. */
    public void returns(Value... result) {
        emit(Op.RETURN, Type.VOID, null, result);
    }
}
