<!-- error «Once upon a time»: text cannot be at the top of this file -->
Once upon a time
