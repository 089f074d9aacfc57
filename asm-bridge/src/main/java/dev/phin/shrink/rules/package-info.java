/** What people bring along: ProGuard's rules, native-image metadata and lists of loaded classes. */
@NullMarked
package dev.phin.shrink.rules;

import org.jspecify.annotations.NullMarked;
