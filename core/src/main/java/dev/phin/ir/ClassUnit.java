package dev.phin.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A class with the methods that passes may change: the unit of work. */
public final class ClassUnit {
    /** A field or method of the input, whether or not it was lifted. */
    public record Declaration(int access, String name, String descriptor, boolean annotated) {}

    private final String name;
    private final String superName;
    private final int version;
    private final int access;
    private final Hierarchy hierarchy;
    private final List<String> interfaces = new ArrayList<>();
    private final List<Declaration> methods = new ArrayList<>();
    private final List<Declaration> fields = new ArrayList<>();
    private final Map<Member, Declaration> declarations = new HashMap<>();
    private final List<Function> functions = new ArrayList<>();
    private final Set<String> methodNames = new HashSet<>();
    private final Set<String> finalFieldNames = new HashSet<>();
    private @Nullable Set<Type> signatureTypes;
    private boolean annotated;

    /** The version is the class file's major one. */
    public ClassUnit(String name, String superName, int version, int access, Hierarchy hierarchy) {
        this.name = name;
        this.superName = superName;
        this.version = version;
        this.access = access;
        this.hierarchy = hierarchy;
    }

    public String name() {
        return name;
    }

    public String superName() {
        return superName;
    }

    /** The interfaces that it implements directly. Whoever makes the unit adds them. */
    public List<String> interfaces() {
        return interfaces;
    }

    public int version() {
        return version;
    }

    public int access() {
        return access;
    }

    public boolean isInterface() {
        return (access & Access.INTERFACE) != 0;
    }

    /** Has the class an annotation that a framework might act on? */
    public boolean isAnnotated() {
        return annotated;
    }

    public void markAnnotated() {
        annotated = true;
    }

    public boolean hasFrames() {
        return version >= 50;
    }

    /** Might the verifier infer types instead of checking frames? It then loads classes wherever two of them meet. */
    public boolean isInferred() {
        return !hasFrames() || hierarchy.hasDoubtfulFrames();
    }

    public Hierarchy hierarchy() {
        return hierarchy;
    }

    public List<Declaration> methods() {
        return methods;
    }

    public List<Declaration> fields() {
        return fields;
    }

    public void declare(Declaration declaration) {
        boolean isMethod = declaration.descriptor().charAt(0) == '(';
        (isMethod ? methods : fields).add(declaration);
        if (isMethod || (declaration.access() & Access.FINAL) != 0) {
            (isMethod ? methodNames : finalFieldNames).add(declaration.name());
        }
        signatureTypes = null;
        declarations.put(
                new Member(name, declaration.name(), declaration.descriptor(), isMethod && isInterface()), declaration);
    }

    /** What a reference names, if this class itself declares it. */
    public @Nullable Declaration declarationOf(Member member) {
        return member.owner().equals(name) ? declarations.get(member) : null;
    }

    /** Has a declared method this name, or a function that was added? */
    public boolean hasMethodNamed(String methodName) {
        return methodNames.contains(methodName);
    }

    public boolean hasFinalFieldNamed(String fieldName) {
        return finalFieldNames.contains(fieldName);
    }

    /** Does a declared method, other than an initializer, take or return this class or an array of it? */
    public boolean isInSignatures(String className) {
        if (signatureTypes == null) {
            signatureTypes = new HashSet<>();
            for (Declaration method : methods) {
                if (method.name().charAt(0) != '<') {
                    signatureTypes.add(Descriptors.result(method.descriptor()).innermost());
                    for (Type type : Descriptors.parameters(method.descriptor())) {
                        signatureTypes.add(type.innermost());
                    }
                }
            }
        }
        return signatureTypes.contains(Type.reference(className));
    }

    /** The lifted methods, then the helpers that passes have added. Methods that must stay as they are are absent. */
    public List<Function> functions() {
        return functions;
    }

    public void add(Function function) {
        functions.add(function);
        methodNames.add(function.name());
    }

    /** The reference by which a function of this class is called. */
    public Member memberOf(Function function) {
        return new Member(name, function.name(), function.descriptor(), isInterface());
    }
}
