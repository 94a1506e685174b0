/**
 * Stands in for the JDK's descriptor while this module compiles, and is not shipped. The real one is marked as
 * incubating, of which javac 17 warns beyond any switch, so that no other warning could be made to fail the build.
 */
module jdk.incubator.vector {}
