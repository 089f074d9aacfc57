package dev.phin.ir;

/**
 * What the class being optimized may assume about other classes, which are given by internal name.
 *
 * <p>A missing class is normal, and so is a dependency that changes before the program runs. Whatever could differ
 * then is {@link Answer#UNKNOWN}.
 */
public interface Hierarchy {
    /** Knows nothing. */
    Hierarchy EMPTY = new Hierarchy() {};

    /** Is every instance of {@code sub} an instance of {@code sup}? Says nothing of whether they can be loaded. */
    default Answer isSubtype(String sub, String sup) {
        return sub.equals(sup) || sup.equals("java/lang/Object") ? Answer.YES : Answer.UNKNOWN;
    }

    default Answer isInterface(String name) {
        return Answer.UNKNOWN;
    }

    /** May the class being optimized name this class in a cast without an {@code IllegalAccessError}? */
    default Answer isAccessible(String name) {
        return Answer.UNKNOWN;
    }

    /** Does each value that verifies as this class pass a cast to it? The verifier takes any object for an interface. */
    default boolean isSafeToCastTo(String name) {
        return isInterface(name) == Answer.NO && isAccessible(name) == Answer.YES;
    }

    /** Is it in {@code java.base}, and so never missing? */
    default boolean isPlatform(String name) {
        return name.startsWith("java/lang/");
    }

    /** Can it be loaded wherever the class being optimized links? */
    default boolean isPresent(String name) {
        return isPlatform(name);
    }

    /** Might the class being optimized be {@code Serializable}? */
    default boolean maySerialize() {
        return true;
    }

    /** Does the class, or a supertype that is initialized with it, have a {@code <clinit>}? */
    default Answer hasInitializer(String name) {
        return Answer.UNKNOWN;
    }

    /** Is the field that this reference resolves to volatile? Any answer but unknown means that it resolves. */
    default Answer isVolatile(Member field) {
        return Answer.UNKNOWN;
    }

    /** Does the verifier demand a receiver of the current class, because the member is protected elsewhere? */
    default Answer needsOwnReceiver(Member member) {
        return Answer.UNKNOWN;
    }

    /** Might the JVM reject the frames of the class being optimized? At version 50 it then infers all its types. */
    default boolean hasDoubtfulFrames() {
        return false;
    }

    /**
     * Will the verifier take a {@code from} where it wants a {@code to}, loading no class that it did not load for the
     * input? Both are internal names or array descriptors.
     */
    default boolean verifiesAs(String from, String to) {
        return from.equals(to) || to.equals("java/lang/Object");
    }
}
