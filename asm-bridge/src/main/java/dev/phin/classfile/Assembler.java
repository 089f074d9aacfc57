package dev.phin.classfile;

import dev.phin.classfile.Body.Kind;
import dev.phin.classfile.Body.Table;
import dev.phin.classfile.Image.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Puts a class file together from two: the input, and a donor that holds the rewritten methods. The donor's pool begins
 * with the input's, so an index means the same in both.
 */
final class Assembler {
    /** A method of the output: its declaration, and the code that takes the place of the declaration's own. */
    record Part(
            Method declaration,
            boolean declaredByDonor,
            @Nullable Body body,
            boolean bodyFromDonor) {}

    private final Image input;
    private final Image donor;
    private final List<Part> parts;
    private final Bytes out;

    /** The two files with new indexes. */
    private byte[] inputCopy;

    private byte[] donorCopy;
    private int[] indexes = {};
    private BitSet narrow = new BitSet();

    Assembler(Image input, Image donor, List<Part> parts) {
        this.input = input;
        this.donor = donor;
        this.parts = parts;
        inputCopy = input.bytes;
        donorCopy = donor.bytes;
        out = new Bytes(input.bytes.length + 64);
    }

    /** Keeps every entry at its index, and every kept method as it is. */
    ClassFile.Written keepingPool() {
        out.put(input.bytes, 0, 8);
        out.put(donor.bytes, 8, donor.pool.end);
        int[] lengths = writeMembers(false);
        writeAttributes(donor.bootstraps.size > 0);
        out.put(donor.bytes, donor.bootstrapsStart(), donor.bootstrapsEnd());
        return new ClassFile.Written(out.toArray(), lengths);
    }

    /** The plan names the constants that were promised a one-byte index. */
    ClassFile.Written reordering(BitSet plan) {
        Usage usage = new Usage(input, donor);
        List<Body> bodies = countUses(usage);
        narrow = new NarrowConstants(donor.pool.count, bodies).follow(plan);
        Ints order = PoolOrder.of(usage, narrow);
        indexes = new int[donor.pool.count];
        int next = 1;
        for (int i = 0; i < order.size; i++) {
            indexes[order.values[i]] = next;
            next += Pool.isWide(donor.pool.tags[order.values[i]]) ? 2 : 1;
        }
        inputCopy = renumbered(input);
        donorCopy = donor == input ? inputCopy : renumbered(donor);
        out.put(input.bytes, 0, 8);
        out.put2(next);
        for (int i = 0; i < order.size; i++) {
            writeEntry(order.values[i], usage);
        }
        int[] lengths = writeMembers(true);
        writeAttributes(usage.bootstraps.size > 0);
        writeBootstraps(usage.bootstraps);
        return new ClassFile.Written(out.toArray(), lengths);
    }

    private List<Body> countUses(Usage usage) {
        List<Body> bodies = new ArrayList<>(parts.size());
        usage.add(input, input.pool.end, input.methodsStart);
        for (Part part : parts) {
            Image declarer = part.declaredByDonor() ? donor : input;
            Method method = part.declaration();
            Body replaced = method.body();
            Body body = part.body();
            if (replaced == null || body == null) {
                usage.add(declarer, method.start(), method.end());
                continue;
            }
            usage.add(declarer, method.start(), replaced.start);
            usage.add(part.bodyFromDonor() ? donor : input, body);
            usage.add(declarer, replaced.end, method.end());
            bodies.add(body);
        }
        usage.add(input, input.attributesStart, input.bootstrapsStart());
        usage.add(input, input.bootstrapsEnd(), input.bytes.length);
        usage.close();
        usage.addForeignClasses();
        usage.close();
        return bodies;
    }

    private byte[] renumbered(Image image) {
        byte[] copy = image.bytes.clone();
        Ints references = image.references();
        for (int i = 0; i < references.size; i++) {
            int at = references.values[i];
            Bytes.set2(copy, at, indexes[Bytes.u2(copy, at)]);
        }
        return copy;
    }

    private void writeEntry(int index, Usage usage) {
        Pool pool = donor.pool;
        int tag = pool.tags[index];
        int start = out.size;
        out.put(pool.bytes, pool.offsets[index], pool.entryEnd(index));
        if (Pool.firstIsIndex(tag)) {
            Bytes.set2(out.data, start + 1, indexes[pool.first(index)]);
        } else if (Pool.hasBootstrap(tag)) {
            Bytes.set2(out.data, start + 1, usage.bootstrapNumbers[pool.first(index)] - 1);
        }
        if (Pool.lastIsIndex(tag)) {
            Bytes.set2(out.data, out.size - 2, indexes[pool.last(index)]);
        }
    }

    private int[] writeMembers(boolean reordered) {
        out.put(inputCopy, input.pool.end, input.methodsStart);
        out.put2(parts.size());
        int[] lengths = new int[parts.size()];
        for (int i = 0; i < lengths.length; i++) {
            Part part = parts.get(i);
            byte[] declarer = part.declaredByDonor() ? donorCopy : inputCopy;
            Method method = part.declaration();
            Body replaced = method.body();
            Body body = part.body();
            if (replaced == null || body == null) {
                out.put(declarer, method.start(), method.end());
                continue;
            }
            byte[] copy = part.bodyFromDonor() ? donorCopy : inputCopy;
            out.put(declarer, method.start(), replaced.start);
            if (reordered) {
                lengths[i] = writeBody(body, copy);
            } else {
                out.put(copy, body.start, body.end);
                lengths[i] = body.length;
            }
            out.put(declarer, replaced.end, method.end());
        }
        return lengths;
    }

    private int writeBody(Body body, byte[] copy) {
        Relocation relocation = Relocation.isNeeded(body, narrow) ? new Relocation(body, narrow) : null;
        if (relocation != null && !relocation.fits()) {
            relocation = null; // its narrow constants were pinned, and ldc_w can load any
        }
        int start = out.size;
        int codeEnd = body.codeStart + body.length;
        out.put(copy, body.start, body.codeStart);
        if (relocation == null) {
            renumberLoads(body, copy);
            out.put(copy, body.codeStart, codeEnd);
        } else {
            relocation.writeCode(copy, indexes, out);
            relocation.moveOffsets(copy);
            out.closeLength(start + body.codeStart - body.start - 4);
        }
        out.put(copy, codeEnd, body.tablesStart);
        for (Table table : body.tables) {
            if (table.kind() == Kind.FRAMES && relocation != null) {
                relocation.writeFrames(copy, table, out);
            } else {
                out.put(copy, table.start(), table.end());
            }
        }
        out.closeLength(start + 2);
        return relocation == null ? body.length : relocation.length();
    }

    private void renumberLoads(Body body, byte[] copy) {
        for (int i = 0; i < body.loads.size; i++) {
            int at = body.loads.values[i];
            int index = indexes[Instructions.loaded(body.bytes, at)];
            if (copy[at] == Opcodes.LDC) {
                copy[at + 1] = (byte) index;
            } else {
                Bytes.set2(copy, at + 1, index);
            }
        }
    }

    /** All but the bootstrap methods, which come last if there are any. */
    private void writeAttributes(boolean withBootstraps) {
        int others = Bytes.u2(input.bytes, input.attributesStart) - (input.bootstraps.size > 0 ? 1 : 0);
        out.put2(others + (withBootstraps ? 1 : 0));
        out.put(inputCopy, input.attributesStart + 2, input.bootstrapsStart());
        out.put(inputCopy, input.bootstrapsEnd(), input.bytes.length);
    }

    private void writeBootstraps(Ints used) {
        if (used.size == 0) {
            return;
        }
        int start = out.size;
        out.put(donorCopy, donor.bootstrapsStart(), donor.bootstrapsStart() + 6);
        out.put2(used.size);
        for (int i = 0; i < used.size; i++) {
            out.put(donorCopy, donor.bootstraps.values[used.values[i]], donor.bootstraps.values[used.values[i] + 1]);
        }
        out.closeLength(start + 2);
    }
}
