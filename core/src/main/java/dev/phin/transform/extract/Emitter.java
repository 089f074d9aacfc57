package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Effects;
import dev.phin.ir.Element;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Payload;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the straight-line code on either side of a call. */
final class Emitter {
    private final SpillArrays spillArrays;
    private final Map<Element, Value> arrays;
    private final List<EnclosingHandlers.Catch> catches;
    private final int line;
    private Block block;

    /** Whatever could trap gets the catch edges. */
    Emitter(
            Block block,
            int line,
            SpillArrays spillArrays,
            Map<Element, Value> arrays,
            List<EnclosingHandlers.Catch> catches) {
        this.block = block;
        this.line = line;
        this.spillArrays = spillArrays;
        this.arrays = arrays;
        this.catches = catches;
    }

    /** Code without a line takes on the last one before it, so nothing with a line may be put ahead of such a call. */
    static boolean hasCallWithoutLine(List<Block> blocks) {
        for (Block block : blocks) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst.op().isCall() && inst.line() == Inst.NO_LINE) {
                    return true;
                }
            }
        }
        return false;
    }

    static int firstLine(Block block) {
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (inst.line() != Inst.NO_LINE) {
                return inst.line();
            }
        }
        return Inst.NO_LINE;
    }

    /** Where the next instruction goes. */
    Block block() {
        return block;
    }

    Inst add(Op op, Type type, @Nullable Payload payload, Value... operands) {
        Inst inst = block.append(new Inst(op, type, payload, operands).atLine(line));
        if (Effects.traps(op, type)) {
            enclosing(catches);
        }
        return inst;
    }

    /** Gives the last instruction these catch edges. */
    void enclosing(List<EnclosingHandlers.Catch> handlers) {
        Inst last = block.last();
        if (handlers.isEmpty() || last == null) {
            return;
        }
        for (EnclosingHandlers.Catch handler : handlers) {
            block.addCatch(
                            handler.type(),
                            handler.landing(),
                            handler.arguments().toArray(new Value[0]))
                    .setAnnotations(handler.annotations());
        }
        if (!last.op().isTerminator()) {
            Block next = block.function().addBlockAfter(block);
            block.jump(next);
            block = next;
        }
    }

    void release(Value value, @Nullable Payload payload) {
        if (!(value instanceof Literal literal) || literal.isInt()) {
            add(Op.RELEASE, Type.VOID, payload, value);
        }
    }

    void store(CallingConvention.Place place, Value value) {
        Element kind = SpillArrays.kindOf(place.type());
        Literal index = spillArrays.index(kind, place.cell());
        spillArrays.addPlumbing(add(Op.ARRAY_STORE, Type.VOID, kind, array(kind), index, value));
    }

    /** Reads a cell, and empties it so that the spill array keeps no object alive. */
    Value load(CallingConvention.Place place, Type type) {
        Element kind = SpillArrays.kindOf(place.type());
        Inst loaded = add(Op.ARRAY_LOAD, place.type(), kind, array(kind), spillArrays.index(kind, place.cell()));
        spillArrays.addPlumbing(loaded);
        Value value = restore(loaded, place, type);
        if (kind == Element.REFERENCE) {
            store(place, Literal.ofNull());
        }
        return value;
    }

    /** Gives a value its type back. */
    Value restore(Value arrived, CallingConvention.Place place, Type type) {
        if (!place.cast()) {
            return arrived;
        }
        Inst cast = add(Op.CHECK_CAST, type, new Constant.ClassName(type.name()), arrived);
        spillArrays.addPlumbing(cast);
        return cast;
    }

    Value pack(Value low, @Nullable Value high) {
        Value bits = low instanceof Literal literal
                ? Literal.of(Integer.toUnsignedLong(literal.asInt()))
                : add(Op.AND, Type.LONG, null, add(Op.CONVERT, Type.LONG, null, low), Literal.of(0xFFFF_FFFFL));
        if (high == null) {
            return bits;
        }
        Value shifted = add(Op.SHL, Type.LONG, null, add(Op.CONVERT, Type.LONG, null, high), Literal.of(Integer.SIZE));
        return bits instanceof Literal literal && literal.isZero()
                ? shifted
                : add(Op.OR, Type.LONG, null, shifted, bits);
    }

    Value unpack(Value packed, boolean high) {
        Value bits = high ? add(Op.SHR, Type.LONG, null, packed, Literal.of(Integer.SIZE)) : packed;
        return add(Op.CONVERT, Type.INT, null, bits);
    }

    private Value array(Element kind) {
        return Objects.requireNonNull(arrays.get(kind));
    }
}
