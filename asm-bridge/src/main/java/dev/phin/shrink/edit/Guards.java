package dev.phin.shrink.edit;

import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.shrink.infer.Lookup;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.runtime.Guard;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Puts a call of {@link Guard} ahead of each lookup whose name can come from outside. */
public final class Guards implements Opcodes {
    private static final int ONLY_PUBLIC = 1;
    private static final int INHERITED = 2;
    private static final int FIELD = 4;

    private final Map<ProgramMember, List<Lookup.Site>> sites = new HashMap<>();

    /** Each jar has a guard of its own, in a package of its own, since modules cannot share one. */
    private final Map<Container, String> names = new HashMap<>();

    private final Map<Container, Integer> versions = new HashMap<>();
    private final Map<Container, String> roots = new HashMap<>();
    private boolean checksMembers;

    public Guards(Collection<Lookup.Site> open) {
        for (Lookup.Site site : open) {
            ProgramClass owner = site.caller().owner;
            if (canGuard(site)
                    && !owner.isPinned
                    && site.caller().references.stream().noneMatch(it -> Names.isGuard(it.owner()))) {
                sites.computeIfAbsent(site.caller(), _ -> new ArrayList<>()).add(site);
                Container home = owner.entries.getFirst().container();
                names.putIfAbsent(home, owner.name.substring(0, owner.name.lastIndexOf('/') + 1) + Names.GUARD);
                roots.putIfAbsent(
                        home, Names.rootOf(owner.entries.getFirst()).replaceFirst("META-INF/versions/\\d+/$", ""));
                versions.merge(home, Math.max(V1_5, owner.versions.getFirst().version & 0xffff), Math::min);
            }
            checksMembers |= site.lookup().kind() != Lookup.Kind.CLASS;
        }
    }

    private static boolean canGuard(Lookup.Site site) {
        return site.lookup().type() >= 0
                && (site.lookup().kind() == Lookup.Kind.CLASS || site.owner().startsWith("java/"));
    }

    boolean guards(ProgramMember method) {
        return sites.containsKey(method);
    }

    /** The guards and their table, by container and path. The remapper gives the names that the output has. */
    public Map<Container, Map<String, byte[]>> files(Program program, List<Container> writable, Remapper renaming)
            throws IOException {
        Map<Container, Map<String, byte[]>> files = new HashMap<>();
        for (Container container : writable) {
            String guard = names.get(container);
            if (guard != null) {
                files.put(
                        container,
                        new TreeMap<>(Map.of(roots.get(container) + guard + ".class", classFile(container))));
            }
        }
        Entry earlier = program.resources().stream()
                .filter(entry -> entry.name().endsWith(Guard.TABLE))
                .findFirst()
                .orElse(null);
        if (earlier != null || !files.isEmpty()) {
            Container home = earlier == null ? writable.getFirst() : earlier.container();
            boolean isWar =
                    home.entries().stream().anyMatch(entry -> entry.name().startsWith("WEB-INF/"));
            files.computeIfAbsent(home, _ -> new TreeMap<>())
                    .put(
                            earlier != null ? earlier.name() : (isWar ? "WEB-INF/classes/" : "") + Guard.TABLE,
                            table(program, earlier == null ? new byte[0] : earlier.read(), renaming));
        }
        return files;
    }

    private byte[] classFile(Container container) throws IOException {
        String own = Type.getInternalName(Guard.class);
        int version = Math.min(V1_8, Objects.requireNonNull(versions.get(container)));
        ClassNode node = new ClassNode();
        try (InputStream in = Objects.requireNonNull(Guard.class.getResourceAsStream("Guard.class"))) {
            new ClassReader(in)
                    .accept(
                            new ClassRemapper(
                                    node, new SimpleRemapper(ASM9, own, Objects.requireNonNull(names.get(container)))),
                            ClassReader.SKIP_DEBUG | (version < V1_6 ? ClassReader.SKIP_FRAMES : 0));
        }
        node.version = version;
        node.access |= ACC_SYNTHETIC;
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** The table of what is gone or renamed, joined with one that an earlier run has left. */
    private byte[] table(Program program, byte[] earlier, Remapper renaming) {
        LongStream.Builder keys = LongStream.builder();
        for (ByteBuffer old = ByteBuffer.wrap(earlier).position(Math.min(earlier.length, Integer.BYTES));
                old.remaining() >= Long.BYTES; ) {
            keys.add(old.getLong());
        }
        Set<Long> present = new HashSet<>();
        for (ProgramClass type : program.classes()) {
            long name = Guard.key(type.toString());
            if (type.isKept() && renaming.map(type.name).equals(type.name)) {
                present.add(name);
            } else {
                keys.add(name);
            }
            for (ProgramMember member : type.isObserved && type.isKept() && (checksMembers || earlier.length > 0)
                    ? type.members.values()
                    : List.<ProgramMember>of()) {
                long key = Guard.key(type + "#" + signature(member, renaming));
                if (member.isKept()
                        && renaming.mapMethodName(type.name, member.name, member.descriptor)
                                .equals(member.name)) {
                    present.add(key);
                } else {
                    keys.add(key + (member.is(ACC_PUBLIC) ? 1 : 0));
                }
            }
        }
        // A build may have put back what an earlier run removed.
        long[] sorted = keys.build()
                .filter(key -> !present.contains(key & ~1L))
                .sorted()
                .distinct()
                .toArray();
        ByteBuffer table =
                ByteBuffer.allocate(Integer.BYTES + Long.BYTES * sorted.length).putInt(sorted.length);
        table.asLongBuffer().put(sorted);
        return table.array();
    }

    private static String signature(ProgramMember member, Remapper renaming) {
        if (!member.isMethod()) {
            return member.name + ':';
        }
        return member.name
                + Stream.of(Type.getArgumentTypes(renaming.mapMethodDesc(member.descriptor)))
                        .map(type -> ' '
                                + (type.getSort() == Type.ARRAY
                                        ? type.getDescriptor().replace('/', '.')
                                        : type.getClassName()))
                        .collect(Collectors.joining());
    }

    void insert(ProgramMember member, MethodNode method) {
        if (!guards(member) || !member.isReached || method.instructions.size() == 0) {
            return;
        }
        String guard =
                Objects.requireNonNull(names.get(member.owner.entries.getFirst().container()));
        int firstFree = method.maxLocals;
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            for (Lookup.Site site : sites.getOrDefault(member, List.of())) {
                if (insn instanceof MethodInsnNode call
                        && call.owner.equals(site.owner())
                        && call.name.equals(site.method())
                        && call.desc.equals(site.descriptor())) {
                    List<Type> operands = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
                    if (call.getOpcode() != INVOKESTATIC) {
                        operands.addFirst(Type.getObjectType(call.owner));
                    }
                    method.instructions.insertBefore(call, check(site, operands, firstFree, guard));
                    method.maxLocals = Math.max(method.maxLocals, firstFree + operands.size());
                }
            }
        }
        method.maxStack += 4;
    }

    /** Parks the operands in new slots, so that the lookup itself keeps its caller and its place. */
    private static InsnList check(Lookup.Site site, List<Type> operands, int first, String guard) {
        InsnList code = new InsnList();
        for (int i = operands.size() - 1; i >= 0; i--) {
            code.add(new VarInsnNode(operands.get(i).getOpcode(ISTORE), first + i));
        }
        Lookup lookup = site.lookup();
        code.add(new VarInsnNode(ALOAD, first + lookup.type()));
        if (lookup.kind() == Lookup.Kind.CLASS) {
            code.add(new MethodInsnNode(INVOKESTATIC, guard, "type", "(Ljava/lang/String;)V", false));
        } else {
            boolean isConstructor = lookup.kind() == Lookup.Kind.CONSTRUCTOR;
            int parameters = Math.max(lookup.type(), lookup.name()) + 1;
            code.add(isConstructor ? new LdcInsnNode("<init>") : new VarInsnNode(ALOAD, first + lookup.name()));
            code.add(
                    parameters < operands.size()
                            ? new VarInsnNode(ALOAD, first + parameters)
                            : new InsnNode(ACONST_NULL));
            boolean inherits = !isConstructor && !site.method().startsWith("getDeclared");
            code.add(new IntInsnNode(
                    BIPUSH,
                    (lookup.onlyPublic() ? ONLY_PUBLIC : 0)
                            | (inherits ? INHERITED : 0)
                            | (lookup.kind() == Lookup.Kind.FIELD ? FIELD : 0)));
            code.add(new MethodInsnNode(
                    INVOKESTATIC, guard, "member", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Object;I)V", false));
        }
        for (int i = 0; i < operands.size(); i++) {
            code.add(new VarInsnNode(operands.get(i).getOpcode(ILOAD), first + i));
            if (operands.get(i).getSort() >= Type.ARRAY) { // or the slot would keep a class loader alive
                code.add(new InsnNode(ACONST_NULL));
                code.add(new VarInsnNode(ASTORE, first + i));
            }
        }
        return code;
    }
}
