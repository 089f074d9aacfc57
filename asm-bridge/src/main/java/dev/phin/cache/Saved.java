package dev.phin.cache;

import dev.phin.archive.Content;
import dev.phin.archive.Packed;
import dev.phin.engine.ClassResult;
import dev.phin.engine.ClassResult.Tally;
import dev.phin.engine.MethodResult;
import dev.phin.engine.MethodResult.Helper;
import dev.phin.engine.MethodResult.Remainder;
import dev.phin.engine.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that optimizing a part gave and did. Its encoding has no version, since the key stands for Phin's code.
 *
 * @param asked the classes that were looked up
 * @param facts what was found, as {@link Parts#facts} gives it
 * @param matched the numbers of the user's patterns that matched a method
 * @param classes one for each class of the part
 * @param archive the new bytes of a part that is an archive; empty if it did not change
 */
@SuppressWarnings("ArrayRecordComponent")
public record Saved(List<String> asked, String facts, List<Integer> matched, List<Rewritten> classes, byte[] archive) {
    private static final byte[] NO_BYTES = {};
    private static final List<Outcome> OUTCOMES = List.of(Outcome.values());
    private static final List<Remainder> REMAINDERS = List.of(Remainder.values());

    public byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(asked.size());
        for (String name : asked) {
            out.writeUTF(name);
        }
        out.writeUTF(facts);
        out.writeInt(matched.size());
        for (int pattern : matched) {
            out.writeInt(pattern);
        }
        out.writeInt(classes.size());
        for (Rewritten each : classes) {
            write(each, out);
        }
        out.writeInt(archive.length);
        out.write(archive);
        return bytes.toByteArray();
    }

    /** Null if the facts that it rests on no longer hold for the part. */
    public static @Nullable Saved decode(byte[] bytes, Part part, Parts parts) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        List<String> asked = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            asked.add(in.readUTF());
        }
        String facts = in.readUTF();
        if (!facts.equals(parts.facts(part, asked))) {
            return null;
        }
        List<Integer> matched = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            matched.add(in.readInt());
        }
        List<Rewritten> classes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            classes.add(readClass(in));
        }
        byte[] archive = new byte[in.readInt()];
        in.readFully(archive);
        return new Saved(asked, facts, matched, classes, archive);
    }

    private static void write(Rewritten rewritten, DataOutputStream out) throws IOException {
        ClassResult result = rewritten.result();
        out.writeUTF(result.name());
        out.writeInt(result.methods().size());
        for (MethodResult method : result.methods()) {
            write(method, out);
        }
        out.writeInt(result.passes().size());
        for (Map.Entry<String, Tally> pass : result.passes().entrySet()) {
            out.writeUTF(pass.getKey());
            out.writeInt(pass.getValue().changes());
            out.writeInt(pass.getValue().bytesSaved());
        }
        String problem = result.problem();
        out.writeBoolean(problem != null);
        if (problem != null) {
            out.writeUTF(problem);
        }
        out.writeInt(rewritten.size());
        Content content = rewritten.content();
        out.writeBoolean(content != null);
        if (content != null) {
            Packed.write(content, out);
        }
    }

    private static Rewritten readClass(DataInputStream in) throws IOException {
        String name = in.readUTF();
        List<MethodResult> methods = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            methods.add(readMethod(in));
        }
        Map<String, Tally> passes = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            passes.put(in.readUTF(), new Tally(in.readInt(), in.readInt()));
        }
        ClassResult result = new ClassResult(name, NO_BYTES, methods, passes, in.readBoolean() ? in.readUTF() : null);
        return new Rewritten(result, in.readInt(), in.readBoolean() ? Packed.read(in) : null);
    }

    private static void write(MethodResult method, DataOutputStream out) throws IOException {
        out.writeUTF(method.name());
        out.writeUTF(method.descriptor());
        out.writeInt(method.sizeBefore());
        out.writeInt(method.sizeAfter());
        out.writeByte(method.outcome().ordinal());
        out.writeUTF(method.detail());
        out.writeBoolean(method.loops());
        out.writeInt(method.helpers().size());
        for (Helper helper : method.helpers()) {
            out.writeUTF(helper.name());
            out.writeUTF(helper.descriptor());
            out.writeInt(helper.size());
        }
        out.writeByte(method.remainder().ordinal());
    }

    private static MethodResult readMethod(DataInputStream in) throws IOException {
        return new MethodResult(
                in.readUTF(),
                in.readUTF(),
                in.readInt(),
                in.readInt(),
                OUTCOMES.get(in.readByte()),
                in.readUTF(),
                in.readBoolean(),
                readHelpers(in),
                REMAINDERS.get(in.readByte()));
    }

    private static List<Helper> readHelpers(DataInputStream in) throws IOException {
        List<Helper> helpers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            helpers.add(new Helper(in.readUTF(), in.readUTF(), in.readInt()));
        }
        return helpers;
    }
}
