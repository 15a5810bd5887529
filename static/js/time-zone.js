// The server cannot know when the member's days begin.
document.querySelector("input[name=zone]").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
