package dev.phin.transform.extract;

/** Why code cannot move into a helper. */
public enum Obstacle {
    OLD_INTERFACE("an interface from before Java 8 cannot have helper methods"),
    SERIAL_INTERFACE("a first method would change the interface's serialVersionUID"),
    ENTRY("it holds the method's entry"),
    FINAL_STORE("stores to final fields must stay in the initializer"),
    SUPER_CALL("the call of another constructor must stay"),
    STACK_INSPECTION("calls that look at their calling method must stay"),
    LOCKS("a monitor must be entered and left in one method"),
    NO_RECEIVER("a helper could not be given this, and a static one could initialize the class"),
    HANDLER("its exception handlers could not cover the call"),
    UNINITIALIZED("an object under construction cannot be passed"),
    TYPE("a value's class can neither be named in a descriptor nor cast to, since it may be missing or inaccessible"),
    RELEASE("an object that the method lets go of would stay reachable"),
    PARAMETERS("too many values would have to be passed");

    private final String reason;

    Obstacle(String reason) {
        this.reason = reason;
    }

    /** For users. */
    public String reason() {
        return reason;
    }
}
