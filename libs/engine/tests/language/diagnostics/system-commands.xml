<agent name="Fish" template="y"/>
<agent name="A">
  <action signal="GO" params="verb">
    <!-- error «sotp»: unknown system command sotp | did you mean stop? -->
    <syscommand>sotp</syscommand>
    <!-- error «{@verb} A»: a system command starts with a word that is written out -->
    <syscommand>{@verb} A</syscommand>
    <!-- error «spawn Fish Nemo»: this is written: spawn TEMPLATE as NAME -->
    <syscommand>spawn Fish Nemo</syscommand>
    <!-- error «debug»: this is written: debug on, or debug off -->
    <syscommand>debug</syscommand>
    <!-- error «spawn Fsh»: no template named Fsh | did you mean Fish? -->
    <syscommand>spawn Fsh</syscommand>
    <!-- error «spawn SYSTEM»: there is exactly one SYSTEM, so it cannot be spawned -->
    <syscommand>spawn SYSTEM</syscommand>
    <!-- error «destroy SYSTEM»: SYSTEM cannot be destroyed -->
    <syscommand>destroy SYSTEM</syscommand>
    <!-- error «reset Room»: no agent or group named Room -->
    <syscommand>reset Room</syscommand>
    <!-- error «record ../times 1»: "../times" is not a name: it has '.' in it -->
    <syscommand>record ../times 1</syscommand>
    <!-- error «verb»: a system command must be written out -->
    <asl>%syscommand(verb);</asl>
  </action>
</agent>
