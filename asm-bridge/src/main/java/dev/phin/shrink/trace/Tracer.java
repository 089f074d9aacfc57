package dev.phin.shrink.trace;

import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.program.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Marks what stays. Each mark only grows, so rules may be applied in any order and again. */
public final class Tracer implements Opcodes {
    private static final String INITIALIZER = ProgramMember.key("<clinit>", "()V");

    /** Learns what reached code does that may be more than it seems. */
    public interface Listener {
        void string(String text, Item user);

        void words(String text);

        void literal(ProgramClass type, Item user);

        /** One of the kinds that only tell what reflection may see. */
        void leak(Reference reference);

        /** Code names the class, in any way. */
        void mention(ProgramClass type);

        /** A call that may end up in a library. */
        void libraryCall(ProgramClass declarer, Reference call, ProgramMember caller);
    }

    private record VirtualCall(List<ProgramMember> resolved, Reason reason) {}

    private final Program program;
    private final Listener listener;
    private final Queue<Item> declared = new ArrayDeque<>();
    private final Queue<ProgramMember> reached = new ArrayDeque<>();
    private final List<ProgramClass> kept = new ArrayList<>();
    private final Map<ProgramClass, Map<String, VirtualCall>> calls = new HashMap<>();
    private final Map<ProgramClass, List<ProgramClass>> instances = new HashMap<>();
    private int marks;

    /** Do even the classes that reflection cannot see go on saying where they are nested? */
    private final boolean keepsAllNesting;

    public Tracer(Program program, Listener listener, boolean keepsAllNesting) {
        this.keepsAllNesting = keepsAllNesting;
        this.program = program;
        this.listener = listener;
    }

    /** The classes that stay, in the order in which they were found. The list grows. */
    public List<ProgramClass> kept() {
        return kept;
    }

    /** Grows with every new mark. */
    public int marks() {
        return marks;
    }

    /** Notes that something new is known of a class or of a member of it. */
    public void mark(ProgramClass type) {
        type.marks++;
        marks++;
    }

    /** The instantiated classes of the program that are subtypes of one of its types. */
    public List<ProgramClass> instancesOf(ProgramClass type) {
        return instances.getOrDefault(type, List.of());
    }

    /** Follows all marks so far to their end. */
    public void drain() {
        while (!declared.isEmpty() || !reached.isEmpty()) {
            switch (declared.poll()) {
                case null -> scan(reached.remove());
                case ProgramClass type -> keepSurroundings(type);
                case ProgramMember member -> keepSurroundings(member);
            }
        }
    }

    public void keep(String name, Reason reason) {
        ProgramClass type = program.find(name);
        if (type != null) {
            keep(type, reason);
        }
    }

    /** The class can be loaded. */
    public void keep(ProgramClass type, Reason reason) {
        if (!type.isLibrary && !type.isKept()) {
            type.reason = reason;
            mark(type);
            kept.add(type);
            declared.add(type);
        }
    }

    /** The member can be resolved. */
    public void declare(ProgramMember member, Reason reason) {
        if (!member.owner.isLibrary && !member.isKept()) {
            member.reason = reason;
            mark(member.owner);
            declared.add(member);
            keep(member.owner, Reason.usedBy(member));
        }
    }

    /** The method may run. */
    public void reach(ProgramMember method, Reason reason) {
        if (!method.owner.isLibrary && !method.isReached) {
            declare(method, reason);
            method.isReached = true;
            mark(method.owner);
            reached.add(method);
        }
    }

    public void initialize(ProgramClass type, Reason reason) {
        if (type.isLibrary || type.isInitialized) {
            return;
        }
        keep(type, reason);
        // JVMS 5.5: with a class go its superclasses, and those of its interfaces that have code for instances.
        for (ProgramClass ancestor : type.ancestors()) {
            boolean goesAlong = ancestor.equals(type) || !ancestor.isInterface();
            for (ProgramMember member :
                    goesAlong || ancestor.isLibrary ? List.<ProgramMember>of() : ancestor.members.values()) {
                if (!goesAlong
                        && member.isMethod()
                        && !member.is(ACC_STATIC | ACC_ABSTRACT)
                        && ancestor.members.containsKey(INITIALIZER)) {
                    declare(member, Reason.usedBy(type));
                    goesAlong = true;
                }
            }
            ProgramMember initializer = goesAlong ? ancestor.members.get(INITIALIZER) : null;
            if (initializer != null) {
                reach(initializer, ancestor.equals(type) ? reason : Reason.usedBy(type));
            }
        }
        type.isInitialized = true;
        mark(type);
    }

    /** There may be an instance of exactly this class, or of an unseen one that adds nothing to it. */
    public void instantiate(ProgramClass type, Reason reason) {
        if (type.isLibrary || type.isInstantiated) {
            return;
        }
        type.isInstantiated = true;
        mark(type);
        initialize(type, reason);
        Reason calledBack = new Reason("called by a library on", type, false);
        for (ProgramClass ancestor : type.ancestors()) {
            if (!ancestor.isLibrary) {
                instances.computeIfAbsent(ancestor, _ -> new ArrayList<>()).add(type);
                calls.getOrDefault(ancestor, Map.of()).forEach((key, call) -> select(type, key, call));
            }
            for (ProgramClass caller : ancestor.isOpen
                    ? type.ancestors()
                    : ancestor.isLibrary ? List.of(ancestor) : List.<ProgramClass>of()) {
                callBack(type, caller, calledBack);
            }
        }
    }

    private void callBack(ProgramClass receiver, ProgramClass declarer, Reason reason) {
        for (ProgramMember method : declarer.members.values()) {
            if (method.isOverridable() && isDeclaredByProgram(receiver, method.key)) {
                for (ProgramMember target : Resolution.select(receiver, method.key)) {
                    target.hasHiddenUsers = true;
                    reach(target, reason);
                }
            }
        }
    }

    private static boolean isDeclaredByProgram(ProgramClass receiver, String key) {
        for (ProgramClass type : receiver.ancestors()) {
            if (!type.isLibrary && type.members.containsKey(key)) {
                return true;
            }
        }
        return false;
    }

    /** The member may be used in any way, by a caller that nobody can see. */
    public void reflect(ProgramMember member, Reason reason) {
        if (member.owner.isLibrary || member.isReflected) {
            return;
        }
        member.isReflected = true;
        member.hasHiddenUsers = true;
        mark(member.owner);
        declare(member, reason);
        if (member.isConstructor()) {
            if (member.owner.isConcrete()) {
                instantiate(member.owner, Reason.usedBy(member));
            }
            reach(member, reason);
        } else if (member.isOverridable()) {
            call(member.owner, member.key, List.of(member), reason);
        } else {
            use(member, reason);
        }
    }

    /** The class stays as it is, and all of it may be used. */
    public void keepWhole(ProgramClass type, Reason reason) {
        if (type.isLibrary || type.isWhole) {
            return;
        }
        type.isWhole = true;
        mark(type);
        useAll(type, reason);
    }

    /** None of its code goes. */
    public void useAll(ProgramClass type, Reason reason) {
        instantiate(type, reason);
        Reason whole = new Reason("a member of", type, false);
        for (ProgramMember member : type.members.values()) {
            use(member, whole);
            if (member.isOverridable()) {
                call(type, member.key, List.of(member), whole);
            }
        }
    }

    private void use(ProgramMember member, Reason reason) {
        if (member.isMethod()) {
            reach(member, reason);
        } else {
            declare(member, reason);
        }
        if (member.is(ACC_STATIC)) {
            initialize(member.owner, Reason.usedBy(member));
        }
    }

    private void call(ProgramClass owner, String key, List<ProgramMember> resolved, Reason reason) {
        VirtualCall call = new VirtualCall(resolved, reason);
        if (calls.computeIfAbsent(owner, _ -> new LinkedHashMap<>()).putIfAbsent(key, call) == null) {
            for (ProgramClass receiver : instancesOf(owner)) {
                select(receiver, key, call);
            }
        }
    }

    private void select(ProgramClass receiver, String key, VirtualCall call) {
        List<ProgramMember> targets = Resolution.select(receiver, key);
        for (ProgramMember resolved : call.resolved) {
            if (!resolved.is(ACC_PUBLIC | ACC_PROTECTED)) {
                // Each method on the way down decides whether the next overrides it (JVMS 5.4.5).
                targets = receiver.ancestors().stream()
                        .map(type -> type.members.get(key))
                        .filter(it -> it != null && it.isOverridable())
                        .toList();
            }
        }
        for (ProgramMember target : targets) {
            reach(target, call.reason);
            for (ProgramMember resolved : call.resolved) {
                if (!target.selectedFor.contains(resolved)) {
                    target.selectedFor.add(resolved);
                    resolved.selections.add(target);
                }
            }
        }
    }

    private void scan(ProgramMember method) {
        Reason reason = Reason.usedBy(method);
        for (Reference reference : method.references) {
            switch (reference.kind()) {
                case STRING -> listener.string(reference.name(), method);
                case WORDS -> listener.words(reference.name());
                case NAME, ESCAPE, MERGE, PRINT, MEMBER_NAME -> listener.leak(reference);
                case TYPE_TEST, CLASS_TEST -> {}
                case TYPE -> mention(reference, reason);
                case LITERAL -> listener.literal(mention(reference, reason), method);
                case NEW, LAMBDA -> instantiate(mention(reference, reason), reason);
                case READ, WRITE, DIRECT_CALL, VIRTUAL_CALL, HANDLE ->
                    link(mention(reference, reason), reference, method, reason);
            }
        }
    }

    private ProgramClass mention(Reference reference, Reason reason) {
        ProgramClass owner = program.resolve(reference.owner());
        keep(owner, reason);
        listener.mention(owner);
        return owner;
    }

    private void link(ProgramClass owner, Reference reference, ProgramMember user, Reason reason) {
        String key = reference.key();
        List<ProgramMember> resolved = Resolution.resolve(owner, key);
        boolean isCall = reference.descriptor().charAt(0) == '(';
        boolean isVirtual = reference.kind() == Reference.Kind.VIRTUAL_CALL;
        boolean isDeclaredHere = false;
        for (ProgramMember member : resolved) {
            if (member.owner.isLibrary) {
                if (isCall) {
                    listener.libraryCall(member.owner, reference, user);
                }
                continue;
            }
            isDeclaredHere = true;
            member.hasHiddenUsers |= reference.kind() == Reference.Kind.HANDLE;
            if (member.users.isEmpty() || !member.users.getLast().equals(user)) {
                member.users.add(user);
            }
            if (isVirtual && member.isOverridable()) {
                declare(member, reason);
            } else if (reference.kind() != Reference.Kind.HANDLE) {
                use(member, reason);
            }
        }
        if (isVirtual && isDeclaredHere) {
            call(owner, key, resolved, reason);
        }
        if (reference.kind() == Reference.Kind.DIRECT_CALL
                && !reference.name().equals("<init>")
                && !owner.equals(user.owner)
                && user.owner.ancestors().contains(owner)) {
            // Whichever superclass it names, invokespecial starts at the direct one.
            for (ProgramClass start : owner.isInterface() ? List.of(owner) : user.owner.superclasses) {
                for (ProgramMember target : Resolution.select(start, key)) {
                    reach(target, reason);
                }
            }
        }
        if (!isDeclaredHere) {
            for (String name : Names.classesIn(reference.descriptor(), !isCall)) {
                keep(name, reason);
            }
        }
    }

    private void keepSurroundings(ProgramMember member) {
        Reason reason = Reason.usedBy(member);
        for (String name : member.types(false)) {
            keep(name, reason);
        }
        for (String name : member.exceptions) {
            keep(name, reason);
        }
        if (member.constant instanceof String text) {
            listener.string(text, member);
        }
    }

    /** What the linker needs of a class, and what the JDK asks of one without being told. */
    private void keepSurroundings(ProgramClass type) {
        Reason reason = Reason.usedBy(type);
        for (ProgramClass ancestor : type.ancestors()) {
            keep(ancestor, reason);
        }
        if (type.isPinned) {
            keepWhole(type, reason);
        }
        for (ClassNode version : type.versions) {
            if (version.nestHostClass != null) {
                keep(version.nestHostClass, reason);
            }
        }
        if (keepsAllNesting) {
            keepNesting(type);
        }
        for (ProgramMember member :
                type.is(ACC_ENUM | ACC_RECORD | ACC_ANNOTATION) ? type.members.values() : List.<ProgramMember>of()) {
            if (type.is(ACC_ENUM) && member.name.equals("values") && member.is(ACC_STATIC)) {
                reflect(member, reason);
            } else if (!member.is(ACC_STATIC)
                    && (type.is(ACC_ANNOTATION) || (type.isRecord() && (!member.isMethod() || isAccessor(member))))) {
                declare(member, reason);
            }
        }
    }

    /** Keeps the class and the method around a class. */
    public void keepNesting(ProgramClass type) {
        Reason reason = Reason.usedBy(type);
        type.outerNames().forEach(name -> keep(name, reason));
        for (ProgramMember method : program.enclosingMethodsOf(type)) {
            method.hasHiddenUsers = true;
            declare(method, reason);
        }
    }

    /** Has the method no parameter, and the name and the type of a field beside it? */
    public static boolean isAccessor(ProgramMember method) {
        return method.descriptor.startsWith("()")
                && method.owner.members.containsKey(ProgramMember.key(method.name, method.descriptor.substring(2)));
    }
}
