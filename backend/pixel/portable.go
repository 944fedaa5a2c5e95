package pixel

func fastest(k *kernel) scanner { return k }
